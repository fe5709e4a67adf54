import type { Settings } from '@coursepulse/core';
import type { Outgoing } from '@coursepulse/stream';
import type { Warehouse } from '@coursepulse/warehouse';
import { Bookkeeper } from './bookkeeper.js';
import { drive, openLabelling } from './labelling.js';
import type { Own } from './owner.js';
import type { Tally } from './tally.js';
import { preprocessor } from './workers/preprocessor.js';
import { embeddedSink } from './workers/sink.js';

/** Runs every worker in this process until the batches are used up and stored. `tally` follows along. */
export type Feed = (batches: AsyncIterable<Outgoing[]>, tally: Tally) => Promise<void>;

async function* counted(batches: AsyncIterable<Outgoing[]>, tally: Tally): AsyncGenerator<Outgoing[]> {
  for await (const batch of batches) {
    tally.read += batch.length;
    yield batch;
  }
}

/** Loads the store's models, which serve every feed until `own` closes them. Feeds must not overlap. */
export async function openEmbedded(warehouse: Warehouse, settings: Settings, own: Own): Promise<Feed> {
  const { workers, generationOf } = await openLabelling(warehouse, settings, own);
  let current: Tally;
  const first = await preprocessor(warehouse, settings.COURSEPULSE_PSEUDONYM_KEY, (position) =>
    current.forgotten(position),
  );
  return (batches, tally) => {
    current = tally;
    const books = new Bookkeeper(warehouse, tally, generationOf);
    const admitting: typeof first = {
      ...first,
      async process(batch, publish) {
        const { outputs, rejections } = await first.process(batch, publish);
        return { outputs: await books.admit(outputs), rejections };
      },
    };
    const last = embeddedSink(warehouse, (batch) => books.written(batch));
    return drive(counted(batches, tally), [admitting, ...workers, last]);
  };
}
