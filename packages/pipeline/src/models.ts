import { groupBy } from '@coursepulse/core';
import type { Context, TextKind } from '@coursepulse/events';
import { Classifier, ModelDirectory } from '@coursepulse/inference';
import { type Customs, SentimentLabeller } from '@coursepulse/sentiment';
import { type Unit, UNITS } from '@coursepulse/sentiment/names';
import { TopicModel } from '@coursepulse/topics';
import { COLD_START, loadElo, loadTracing, type TracingModel } from '@coursepulse/tracing';
import {
  type ActiveModel,
  activateModels,
  activeModels,
  loadModelFiles,
  storeModelFiles,
  type Task,
  type Warehouse,
} from '@coursepulse/warehouse';
import { type Active, BUNDLED_GENERATION } from './generations.js';

export type Course = Pick<Context, 'org_id' | 'course_id'>;
export type TracingModels = (course: Course) => Active<TracingModel>;

export interface ActiveSentiment {
  labeller: SentimentLabeller;
  generations: Record<TextKind, number>;
}

/** An activation holds a small model itself, or this and the digest of a model directory in `model_files`. */
const DIRECTORY = 'directory/1:';

async function latest(warehouse: Warehouse | undefined, task: Task): Promise<ActiveModel | undefined> {
  return warehouse && (await activeModels(warehouse, task))[0];
}

async function directoryOf(warehouse: Warehouse, { file }: ActiveModel): Promise<ModelDirectory | undefined> {
  if (file.toString('latin1', 0, DIRECTORY.length) !== DIRECTORY) return undefined;
  return new ModelDirectory(
    await loadModelFiles(warehouse, file.toString('latin1', DIRECTORY.length)),
    'that is active in the store',
  );
}

/** Stores a model and makes it the one in use, for these courses or else for all. */
export async function activate(
  warehouse: Warehouse,
  task: Task,
  model: ModelDirectory | Buffer,
  courses: readonly Course[] = [{ org_id: '', course_id: '' }],
): Promise<void> {
  if (model instanceof ModelDirectory) await storeModelFiles(warehouse, model.digest, model.files);
  const file = model instanceof ModelDirectory ? Buffer.from(DIRECTORY + model.digest) : model;
  await activateModels(
    warehouse,
    task,
    courses.map((course) => ({ ...course, file })),
  );
}

/** The user's latest topic model, or else the bundled one. Close it after use. */
export async function activeTopicModel(
  threads: number,
  warehouse?: Warehouse,
  encoder?: Classifier,
): Promise<Active<TopicModel>> {
  const own = await latest(warehouse, 'topic');
  if (!own)
    return { model: TopicModel.of(encoder ?? Classifier.bundled(threads)), generation: BUNDLED_GENERATION };
  const directory = await directoryOf(warehouse!, own);
  const model = directory
    ? await TopicModel.fromDirectory(directory, threads)
    : TopicModel.fromHead(own.file, threads);
  return { model, generation: BUNDLED_GENERATION + own.activation };
}

export function activateKeywords(warehouse: Warehouse, keywords: string[]): Promise<void> {
  return activate(warehouse, 'keywords', Buffer.from(JSON.stringify(keywords)));
}

export async function activeKeywords(warehouse?: Warehouse): Promise<Active<string[]>> {
  const own = await latest(warehouse, 'keywords');
  return {
    model: own ? (JSON.parse(own.file.toString()) as string[]) : [],
    generation: BUNDLED_GENERATION + (own?.activation ?? 0),
  };
}

/** The bundled ensembles, with the user's latest models and keywords. Close the labeller after use. */
export async function activeSentiment(encoder: Classifier, warehouse?: Warehouse): Promise<ActiveSentiment> {
  const keywords = await activeKeywords(warehouse);
  const customs: Customs = { models: {}, keywords: keywords.model };
  const generations = { review: BUNDLED_GENERATION, tweet: keywords.generation, post: BUNDLED_GENERATION };
  for (const unit of UNITS) {
    const own = await latest(warehouse, sentimentTask(unit));
    if (!own) continue;
    customs.models[unit] = await directoryOf(warehouse!, own);
    const kind = unit === 'sentence' ? 'review' : unit;
    generations[kind] = Math.max(generations[kind], BUNDLED_GENERATION + own.activation);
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

/** Each course's latest model of a task, if it has one. Courses that share a model share one copy of it. */
export async function activeByCourse<Model>(
  warehouse: Warehouse,
  task: Task,
  load: (stored: ModelDirectory | Buffer) => Model,
): Promise<(course: Course) => Active<Model> | undefined> {
  const byCourse = new Map<string, Map<string, Active<Model>>>();
  for (const copies of groupBy(await activeModels(warehouse, task), ({ file }) =>
    file.toString('latin1'),
  ).values()) {
    const model = load((await directoryOf(warehouse, copies[0]!)) ?? copies[0]!.file);
    for (const { org_id, course_id, activation } of copies) {
      const byOrg = byCourse.get(course_id) ?? new Map<string, Active<Model>>();
      byCourse.set(course_id, byOrg.set(org_id, { model, generation: BUNDLED_GENERATION + activation }));
    }
  }
  return ({ org_id, course_id }) => byCourse.get(course_id)?.get(org_id);
}

/** Each course's latest tracing model, or else the cold start. */
export async function activeTracingModels(warehouse: Warehouse): Promise<TracingModels> {
  const trained = await activeByCourse(warehouse, 'tracing', (stored) =>
    stored instanceof ModelDirectory ? loadTracing(stored) : loadElo(stored),
  );
  const coldStart = { model: COLD_START, generation: BUNDLED_GENERATION };
  return (course) => trained(course) ?? coldStart;
}
