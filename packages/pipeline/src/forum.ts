import type { Course, Settings } from '@coursepulse/core';
import { Drafter, Endpoint, ForumLabeller, ForumModel, type Shelf } from '@coursepulse/curation';
import { type Classifier, Encoder, type ModelDirectory } from '@coursepulse/inference';
import type { Warehouse } from '@coursepulse/warehouse';
import { type Active, BUNDLED_GENERATION } from './generations.js';
import { activeKnowledge } from './knowledge.js';
import { activeByCourse, scopesOf } from './models.js';

export interface ActiveForum {
  labeller: ForumLabeller;
  drafter: Drafter;
  shelves: (course: Course) => Shelf[];
  /** That of the newest model or knowledge that the course uses. */
  generation: (course: Course) => number;
  /** In place of each model's own threshold. */
  referBelow?: number;
  usesEndpoint: boolean;
  close(): Promise<void>;
}

/** For each course, the latest model of the narrowest scope that has one. */
export async function activeForumModels(
  warehouse: Warehouse,
): Promise<(course: Course) => Active<ForumModel | undefined>> {
  const trained = await activeByCourse(
    warehouse,
    'forum-model',
    (stored) => new ForumModel(stored as ModelDirectory),
  );
  return (course) => {
    let generation = BUNDLED_GENERATION;
    for (const active of scopesOf(course).map(trained)) {
      generation = Math.max(generation, active?.generation ?? 0);
      if (active?.model) return { model: active.model, generation };
    }
    return { model: undefined, generation };
  };
}

/** All that the forum curator works with. Without a warehouse there is the bundled model and no knowledge. */
export async function activeForum(
  encoder: Classifier,
  settings: Settings,
  warehouse?: Warehouse,
): Promise<ActiveForum> {
  const endpoint = Endpoint.from(settings);
  const models = warehouse && (await activeForumModels(warehouse));
  const knowledge = warehouse && (await activeKnowledge(warehouse));
  let retriever: Encoder | undefined;
  // Most stores have no knowledge base, and never read this model.
  const embed: Encoder['embed'] = async (texts) =>
    texts.length > 0 ? (retriever ??= new Encoder(settings.COURSEPULSE_THREADS)).embed(texts) : [];
  const writer = settings.COURSEPULSE_LLM_REPLIES === 'on' ? endpoint : undefined;
  return {
    labeller: new ForumLabeller(encoder, (course) => models?.(course).model, endpoint),
    drafter: new Drafter({ embed }, writer, settings.COURSEPULSE_MIN_SIMILARITY),
    shelves: (course) => knowledge?.(course).flatMap(({ model }) => model ?? []) ?? [],
    generation: (course) =>
      Math.max(
        ...[models?.(course), ...(knowledge?.(course) ?? [])].map(
          (active) => active?.generation ?? BUNDLED_GENERATION,
        ),
      ),
    referBelow: settings.COURSEPULSE_REFER_BELOW,
    usesEndpoint: endpoint !== undefined,
    close: async () => retriever?.close(),
  };
}
