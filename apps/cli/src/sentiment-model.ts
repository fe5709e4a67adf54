import { readSettings } from '@coursepulse/core';
import { Classifier } from '@coursepulse/inference';
import { SentimentLabeller } from '@coursepulse/sentiment';
import type { Warehouse } from '@coursepulse/warehouse';
import type { StoreOptions } from './options.js';
import { absentFolder, locate, withWarehouse } from './store.js';

/** Lends `work` the labeller that `run` would use on a store, or with no store the bundled one. `readMore` saves opening it twice. */
export async function withSentiment<T>(
  store: StoreOptions | undefined,
  work: (labeller: SentimentLabeller, encoder: Classifier) => Promise<T>,
  encoder = Classifier.bundled(readSettings().COURSEPULSE_THREADS),
  readMore?: (warehouse: Warehouse) => Promise<void>,
): Promise<T> {
  const labeller =
    !store || absentFolder(store)
      ? await SentimentLabeller.open(encoder)
      : await withWarehouse(locate(store), 'read', async (warehouse) => {
          const { activeSentiment } = await import('./stored-models.js');
          await readMore?.(warehouse);
          return (await activeSentiment(encoder, warehouse)).labeller;
        });
  return work(labeller, encoder).finally(() => Promise.all([labeller.close(), encoder.close()]));
}

export { documentOf } from '@coursepulse/sentiment/documents';
