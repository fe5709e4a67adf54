import type { Settings } from '@coursepulse/core';
import { Encoder } from '@coursepulse/inference';
import { activeTopicModel } from '@coursepulse/pipeline';
import type { Labeller } from './commands/label.js';
import type { StoreOptions } from './options.js';
import { absentFolder, locate, withWarehouse } from './store.js';

/** The topic model that `run` would use on this store. */
export async function topicLabeller(options: StoreOptions, settings: Settings): Promise<Labeller> {
  const encoder = new Encoder(settings.COURSEPULSE_THREADS);
  const { model } = absentFolder(options)
    ? await activeTopicModel(encoder)
    : await withWarehouse(locate(options), 'read', (warehouse) => activeTopicModel(encoder, warehouse));
  return {
    label: async (rows) =>
      (await model.classify(rows)).map((topic) => ({ ...topic, topic_model: model.version })),
    close: () => encoder.close(),
  };
}
