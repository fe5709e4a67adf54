import type { Settings } from '@coursepulse/core';
import type { Outgoing } from '@coursepulse/stream';
import type { Warehouse } from '@coursepulse/warehouse';
import { runEmbedded } from './embedded.js';
import type { Tally } from './tally.js';

export class EmbeddedPipeline {
  private constructor(
    private readonly warehouse: Warehouse,
    private readonly settings: Settings,
  ) {}
  static open(warehouse: Warehouse, settings: Settings): Promise<EmbeddedPipeline> {
    return Promise.resolve(new EmbeddedPipeline(warehouse, settings));
  }
  feed(batches: AsyncIterable<Outgoing[]>, tally: Tally): Promise<void> {
    return runEmbedded(batches, this.warehouse, this.settings, tally);
  }
  close(): Promise<void> {
    return Promise.resolve();
  }
}
