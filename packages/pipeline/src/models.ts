import type { Context } from '@coursepulse/events';
import type { Encoder } from '@coursepulse/inference';
import { TopicModel } from '@coursepulse/topics';
import { COLD_START, type Difficulties, loadDifficulties } from '@coursepulse/tracing';
import { activeModels, type Warehouse } from '@coursepulse/warehouse';
import { type Active, BUNDLED_GENERATION } from './generations.js';

export type TracingModels = (context: Context) => Active<Difficulties>;

/** The user's latest topic model, or else the bundled one. */
export async function activeTopicModel(encoder: Encoder, warehouse?: Warehouse): Promise<Active<TopicModel>> {
  const [own] = warehouse ? await activeModels(warehouse, 'topic') : [];
  return {
    model: new TopicModel(encoder, own?.file),
    generation: BUNDLED_GENERATION + (own?.activation ?? 0),
  };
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
