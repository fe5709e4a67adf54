import { BATCH_ROWS, inBatches } from './batches.js';
import { learnerOf } from './identity.js';
import type { Imported } from './import.js';
import { Spill } from './spill.js';

type Valid = Extract<Imported, { record: unknown }>;

/**
 * Each batch that holds an attempt older than its learner's last has that learner traced again, so a
 * newest-first or shuffled file would cost the square of its length. From their first late attempt on, a
 * learner's rows are held back, to follow together at the end of the file. Their order is kept.
 */
export async function* withLateAttemptsLast(
  batches: AsyncIterable<Imported[]>,
  batchSize = BATCH_ROWS.attempt,
): AsyncGenerator<Imported[]> {
  /** Each learner's latest time in earlier batches. Infinite once the learner is held back. */
  const latest = new Map<string, number>();
  const held = new Spill<Valid>(({ record }) => learnerOf(record));
  try {
    for await (const batch of batches) {
      const late: Valid[] = [];
      const times = new Map<string, number>();
      const onTime = batch.filter((row) => {
        if ('fault' in row) return true;
        const learner = learnerOf(row.record);
        const time = row.record.attempted_at;
        // An undated attempt is never late itself, but follows a learner who is held back.
        if ((time ?? Number.MAX_VALUE) < (latest.get(learner) ?? 0)) {
          latest.set(learner, Infinity);
          late.push(row);
          return false;
        }
        if (time !== undefined) times.set(learner, Math.max(time, times.get(learner) ?? 0));
        return true;
      });
      for (const [learner, time] of times) latest.set(learner, Math.max(time, latest.get(learner) ?? 0));
      await held.add(late);
      if (onTime.length > 0) yield onTime;
    }
    yield* inBatches(held.groups(), batchSize);
  } finally {
    await held.close();
  }
}
