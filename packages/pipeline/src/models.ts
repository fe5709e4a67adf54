import type { Course } from '@coursepulse/core';
import type { TextKind } from '@coursepulse/events';
import { Classifier, ModelDirectory } from '@coursepulse/inference';
import { type Customs, SentimentLabeller } from '@coursepulse/sentiment';
import { type Unit, UNITS } from '@coursepulse/sentiment/names';
import { TopicModel } from '@coursepulse/topics';
import { COLD_START, loadElo, loadTracing, type TracingModel } from '@coursepulse/tracing';
import {
  type ActiveModel,
  activateModels,
  activeModels,
  type Choice,
  DIRECTORY,
  loadModelFiles,
  storeModelFiles,
  type Task,
  type Warehouse,
} from '@coursepulse/warehouse';
import { type Active, BUNDLED_GENERATION } from './generations.js';

export type TracingModels = (course: Course) => Active<TracingModel>;

export interface ActiveSentiment {
  labeller: SentimentLabeller;
  generations: Record<TextKind, number>;
}

async function latest(warehouse: Warehouse | undefined, task: Task): Promise<Active<Buffer | undefined>> {
  const [own] = warehouse ? await activeModels(warehouse, task) : [];
  return own ? activeOf(own, own.file) : { model: undefined, generation: BUNDLED_GENERATION };
}

/** After a rollback to the bundled model there is none of the user's, but there is a generation. */
function activeOf<Model>({ file, activation }: ActiveModel, model: Model): Active<Model | undefined> {
  return { model: file.length > 0 ? model : undefined, generation: BUNDLED_GENERATION + activation };
}

export async function directoryOf(warehouse: Warehouse, file: Buffer): Promise<ModelDirectory | undefined> {
  if (file.toString('latin1', 0, DIRECTORY.length) !== DIRECTORY) return undefined;
  return new ModelDirectory(
    await loadModelFiles(warehouse, file.toString('latin1', DIRECTORY.length)),
    'that is active in the store',
  );
}

/** Stores a model and makes it the one in use in all these places at once. */
export async function activateAt(
  warehouse: Warehouse,
  model: ModelDirectory | Buffer,
  places: readonly Omit<Choice, 'file'>[],
): Promise<void> {
  if (model instanceof ModelDirectory) await storeModelFiles(warehouse, model.digest, model.files);
  const file = model instanceof ModelDirectory ? Buffer.from(DIRECTORY + model.digest) : model;
  await activateModels(
    warehouse,
    places.map((place) => ({ ...place, file })),
  );
}

/** Activates a model for one task, in these courses or else in all. */
export function activate(
  warehouse: Warehouse,
  task: Task,
  model: ModelDirectory | Buffer,
  courses: readonly Course[] = [{ org_id: '', course_id: '' }],
): Promise<void> {
  return activateAt(
    warehouse,
    model,
    courses.map((course) => ({ ...course, task })),
  );
}

/** The user's latest topic model, or else the bundled one. Close it after use. */
export async function activeTopicModel(
  threads: number,
  warehouse?: Warehouse,
  encoder?: Classifier,
): Promise<Active<TopicModel>> {
  const { model: file, generation } = await latest(warehouse, 'topic');
  if (!file) return { model: TopicModel.of(encoder ?? Classifier.bundled(threads)), generation };
  const directory = await directoryOf(warehouse!, file);
  const model = directory
    ? await TopicModel.fromDirectory(directory, threads)
    : TopicModel.fromHead(file, threads);
  return { model, generation };
}

export function activateKeywords(warehouse: Warehouse, keywords: string[]): Promise<void> {
  return activate(warehouse, 'keywords', Buffer.from(JSON.stringify(keywords)));
}

export async function activeKeywords(warehouse?: Warehouse): Promise<Active<string[]>> {
  const { model: file, generation } = await latest(warehouse, 'keywords');
  return { model: file ? (JSON.parse(file.toString()) as string[]) : [], generation };
}

/** The bundled ensembles, with the user's latest models and keywords. Close the labeller after use. */
export async function activeSentiment(encoder: Classifier, warehouse?: Warehouse): Promise<ActiveSentiment> {
  const keywords = await activeKeywords(warehouse);
  const customs: Customs = { models: {}, keywords: keywords.model };
  const generations = { review: BUNDLED_GENERATION, tweet: keywords.generation, post: BUNDLED_GENERATION };
  for (const unit of UNITS) {
    const { model: file, generation } = await latest(warehouse, sentimentTask(unit));
    if (file) customs.models[unit] = await directoryOf(warehouse!, file);
    const kind = unit === 'sentence' ? 'review' : unit;
    generations[kind] = Math.max(generations[kind], generation);
  }
  return { labeller: await SentimentLabeller.open(encoder, customs), generations };
}

export function sentimentTask(unit: Unit): Task {
  return `sentiment-${unit}`;
}

/** The scopes that a course is in: itself, its organisation's courses, and all courses. */
export function scopesOf({ org_id, course_id }: Course): Course[] {
  return [
    ...(course_id ? [{ org_id, course_id }] : []),
    ...(org_id ? [{ org_id, course_id: '' }] : []),
    { org_id: '', course_id: '' },
  ];
}

/** Each course's latest model of a task, if it has had one. Courses that share a model share one copy of it. */
export async function activeByCourse<Model>(
  warehouse: Warehouse,
  task: Task,
  load: (stored: ModelDirectory | Buffer) => Model | Promise<Model>,
): Promise<(course: Course) => Active<Model | undefined> | undefined> {
  const byCourse = new Map<string, Map<string, Active<Model | undefined>>>();
  for (const copies of Map.groupBy(await activeModels(warehouse, task), ({ file }) =>
    file.toString('latin1'),
  ).values()) {
    const { file } = copies[0]!;
    const model = file.length > 0 ? await load((await directoryOf(warehouse, file)) ?? file) : undefined;
    for (const copy of copies) {
      const byOrg = byCourse.get(copy.course_id) ?? new Map<string, Active<Model | undefined>>();
      byCourse.set(copy.course_id, byOrg.set(copy.org_id, activeOf(copy, model)));
    }
  }
  return ({ org_id, course_id }) => byCourse.get(course_id)?.get(org_id);
}

/** Each course's latest tracing model, or else the cold start. */
export async function activeTracingModels(warehouse: Warehouse): Promise<TracingModels> {
  const trained = await activeByCourse(warehouse, 'tracing', (stored) =>
    stored instanceof ModelDirectory ? loadTracing(stored) : loadElo(stored),
  );
  return (course) => {
    const { model = COLD_START, generation = BUNDLED_GENERATION } = trained(course) ?? {};
    return { model, generation };
  };
}
