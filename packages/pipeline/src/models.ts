import type { Context } from '@coursepulse/events';
import { ModelDirectory } from '@coursepulse/inference';
import { TopicModel } from '@coursepulse/topics';
import { COLD_START, type Difficulties, loadDifficulties } from '@coursepulse/tracing';
import {
  activateModels,
  activeModels,
  loadModelFiles,
  storeModelFiles,
  type Warehouse,
} from '@coursepulse/warehouse';
import { type Active, BUNDLED_GENERATION } from './generations.js';

export type TracingModels = (context: Context) => Active<Difficulties>;

/** An activation holds a quick head itself, or this and the digest of a model directory in `model_files`. */
const DIRECTORY = 'directory/1:';

/** The user's latest topic model, or else the bundled one. Close it after use. */
export async function activeTopicModel(threads: number, warehouse?: Warehouse): Promise<Active<TopicModel>> {
  const [own] = warehouse ? await activeModels(warehouse, 'topic') : [];
  if (!warehouse || !own) return { model: await TopicModel.bundled(threads), generation: BUNDLED_GENERATION };
  const generation = BUNDLED_GENERATION + own.activation;
  if (own.file.toString('latin1', 0, DIRECTORY.length) !== DIRECTORY) {
    return { model: TopicModel.fromHead(own.file, threads), generation };
  }
  const files = await loadModelFiles(warehouse, own.file.toString('latin1', DIRECTORY.length));
  return {
    model: await TopicModel.fromDirectory(new ModelDirectory(files, 'that is active in the store'), threads),
    generation,
  };
}

/** Stores a model directory, or a quick head's file, and makes it the topic model in use. */
export async function activateTopicModel(
  warehouse: Warehouse,
  model: ModelDirectory | Buffer,
): Promise<void> {
  if (model instanceof ModelDirectory) await storeModelFiles(warehouse, model.digest, model.files);
  const file = model instanceof ModelDirectory ? Buffer.from(DIRECTORY + model.digest) : model;
  await activateModels(warehouse, 'topic', [{ org_id: '', course_id: '', file }]);
}

/** Each course's latest tracing model, or else the cold start. */
export async function activeTracingModels(warehouse: Warehouse): Promise<TracingModels> {
  const byCourse = new Map<string, Map<string, Active<Difficulties>>>();
  for (const { org_id, course_id, file, activation } of await activeModels(warehouse, 'tracing')) {
    const active = { model: loadDifficulties(file), generation: BUNDLED_GENERATION + activation };
    byCourse.set(
      course_id,
      (byCourse.get(course_id) ?? new Map<string, Active<Difficulties>>()).set(org_id, active),
    );
  }
  const coldStart = { model: COLD_START, generation: BUNDLED_GENERATION };
  return ({ org_id, course_id }) => byCourse.get(course_id)?.get(org_id) ?? coldStart;
}
