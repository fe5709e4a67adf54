import pLimit from 'p-limit';
import type { Settings } from '@coursepulse/core';
import { type Feed, openEmbedded, Owner } from '@coursepulse/pipeline';
import type { Warehouse } from '@coursepulse/warehouse';

/** Gives the store one writer at a time: a request, with the pipeline kept open between them, or another command. */
export class Intake {
  private readonly inTurn = pLimit(1);
  private readonly models = new Owner();
  private pipeline?: Feed;

  constructor(
    private readonly warehouse: Warehouse,
    private readonly settings: Settings,
    private readonly onWritten: () => void,
  ) {}

  readonly feed: Feed = (batches, tally) =>
    this.inTurn(async () => {
      this.pipeline ??= await openEmbedded(this.warehouse, this.settings, this.models.own);
      await this.pipeline(batches, tally).finally(this.onWritten);
    });

  /** The other writer may change models or learners' logs, so the pipeline is opened afresh afterwards. */
  standAside(work: () => Promise<unknown>): Promise<unknown> {
    return this.inTurn(async () => {
      this.pipeline = undefined;
      await this.models.close();
      return work().finally(this.onWritten);
    });
  }

  async close(): Promise<void> {
    await this.standAside(() => Promise.resolve());
  }
}
