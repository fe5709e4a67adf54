import { readSettings } from '@coursepulse/core';
import { Classifier } from '@coursepulse/inference';
import { SentimentLabeller } from '@coursepulse/sentiment';
import type { Warehouse } from '@coursepulse/warehouse';
import type { StoreOptions } from './options.js';
import { absentFolder, locate, withWarehouse } from './store.js';

export const bundledEncoder = (): Classifier => Classifier.bundled(readSettings().COURSEPULSE_THREADS);

/** Shows `read` the store, or nothing if there is none. */
export function fromStore<T>(
  store: StoreOptions | undefined,
  read: (warehouse?: Warehouse) => Promise<T>,
): Promise<T> {
  return !store || absentFolder(store) ? read() : withWarehouse(locate(store), 'read', read);
}

/** The labeller that `run` would use on a store, or with no store the bundled one. */
export async function openSentiment(encoder: Classifier, warehouse?: Warehouse): Promise<SentimentLabeller> {
  if (!warehouse) return SentimentLabeller.open(encoder);
  const { activeSentiment } = await import('./stored-models.js');
  return (await activeSentiment(encoder, warehouse)).labeller;
}

export async function withSentiment<T>(
  store: StoreOptions | undefined,
  work: (labeller: SentimentLabeller) => Promise<T>,
  encoder = bundledEncoder(),
): Promise<T> {
  const labeller = await fromStore(store, (warehouse) => openSentiment(encoder, warehouse));
  return work(labeller).finally(() => Promise.all([labeller.close(), encoder.close()]));
}
