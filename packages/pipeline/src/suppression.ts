import type { Enveloped } from '@coursepulse/events';
import type { Worker } from '@coursepulse/stream';
import { suppressed, suppressionMark, type Warehouse } from '@coursepulse/warehouse';

/** How stale a worker's idea of the models or of the suppression list may be when it starts a batch. */
export const FRESH_MS = 1_000;

/** A worker's copy of the suppression list. */
export class Suppression {
  private digests = new Set<string>();
  private mark = 0;
  private checkedAt = -Infinity;

  constructor(private readonly warehouse: Warehouse) {}

  /** Brings the copy up to date, unless it is younger than `maxAgeMs`. Says whether it grew. */
  async catchUp(maxAgeMs: number = FRESH_MS): Promise<boolean> {
    const now = performance.now();
    if (now - this.checkedAt < maxAgeMs) return false;
    const mark = await suppressionMark(this.warehouse);
    const grew = mark !== this.mark;
    if (grew) this.digests = new Set(await suppressed(this.warehouse));
    [this.mark, this.checkedAt] = [mark, now];
    return grew;
  }

  has(digest: string): boolean {
    return this.digests.has(digest);
  }

  covers({ envelope }: Enveloped): boolean {
    return this.digests.size > 0 && this.digests.has(envelope.subject ?? '');
  }
}

/** Stops the texts that were already past the preprocessor when their author was forgotten. */
export function withoutForgotten<T extends 'text.topics' | 'text.posts'>(
  worker: Worker<T>,
  warehouse?: Warehouse,
): Worker<T> {
  if (!warehouse) return worker;
  const forgotten = new Suppression(warehouse);
  return {
    ...worker,
    async process(batch, publish) {
      await forgotten.catchUp();
      return worker.process(
        batch.filter(({ value }) => !forgotten.covers(value)),
        publish,
      );
    },
  };
}
