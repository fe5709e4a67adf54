import pLimit from 'p-limit';
import type { Settings } from '@coursepulse/core';
import { EmbeddedPipeline, Tally } from '@coursepulse/pipeline';
import type { Outgoing } from '@coursepulse/stream';
import type { Warehouse } from '@coursepulse/warehouse';

/** Gives the store one writer at a time: a request, with the pipeline kept open between them, or another command. */
export class Intake {
  private readonly inTurn = pLimit(1);
  private pipeline?: EmbeddedPipeline;

  constructor(
    private readonly warehouse: Warehouse,
    private readonly settings: Settings,
    private readonly onWritten: () => void,
  ) {}

  /** Resolves once every row is stored or accounted for. */
  feed(batches: AsyncIterable<Outgoing[]>): Promise<Tally> {
    return this.inTurn(async () => {
      const tally = new Tally();
      try {
        this.pipeline ??= await EmbeddedPipeline.open(this.warehouse, this.settings);
        await this.pipeline.feed(batches, tally);
        return tally;
      } finally {
        this.onWritten();
      }
    });
  }

  /** The other writer may change models or learners' logs, so the pipeline is opened afresh afterwards. */
  standAside(work: () => Promise<unknown>): Promise<unknown> {
    return this.inTurn(async () => {
      await this.pipeline?.close();
      this.pipeline = undefined;
      return work().finally(this.onWritten);
    });
  }

  async close(): Promise<void> {
    await this.standAside(() => Promise.resolve());
  }
}
