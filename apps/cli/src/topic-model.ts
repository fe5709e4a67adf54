import { readSettings } from '@coursepulse/core';
import { Classifier, ModelDirectory } from '@coursepulse/inference';
import { TopicModel } from '@coursepulse/topics';
import type { ModelOptions } from './options.js';
import { absentFolder, locate, withWarehouse } from './store.js';

/** The model that `--model` names, or else the one that `run` would use on this store. */
export async function openTopicModel(options: ModelOptions, encoder?: Classifier): Promise<TopicModel> {
  const threads = readSettings().COURSEPULSE_THREADS;
  if (options.model !== undefined)
    return TopicModel.fromDirectory(ModelDirectory.read(options.model), threads);
  if (absentFolder(options)) return TopicModel.of(encoder ?? Classifier.bundled(threads));
  const { activeTopicModel } = await import('./stored-models.js');
  return (
    await withWarehouse(locate(options), 'read', (warehouse) => activeTopicModel(threads, warehouse, encoder))
  ).model;
}
