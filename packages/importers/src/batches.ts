import type { Kind } from '@coursepulse/events';

export const BATCH_ROWS: Record<Kind, number> = { review: 1_000, tweet: 5_000, post: 5_000, attempt: 10_000 };
/** A batch also ends at this many characters of input, so that long rows do not raise the memory needed. */
const BATCH_CHARACTERS = 2_000_000;

/** Cuts blocks of any size into batches of at most `size` rows. */
export async function* inBatches<Row>(
  blocks: AsyncIterable<Row[]>,
  size: number,
  charactersOf: (row: Row) => number = () => 0,
): AsyncGenerator<Row[]> {
  let batch: Row[] = [];
  let characters = 0;
  for await (const block of blocks) {
    for (const row of block) {
      characters += charactersOf(row);
      if (batch.push(row) < size && characters < BATCH_CHARACTERS) continue;
      yield batch;
      [batch, characters] = [[], 0];
    }
  }
  if (batch.length > 0) yield batch;
}
