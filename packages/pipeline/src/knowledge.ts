import type { Course } from '@coursepulse/core';
import { type Entry, Shelf } from '@coursepulse/curation';
import {
  activateModels,
  activeModels,
  answeredThreads,
  pastModels,
  storedPosts,
  type ThreadIds,
  type Warehouse,
} from '@coursepulse/warehouse';
import type { Active } from './generations.js';
import { activate, activeByCourse, scopesOf } from './models.js';

const THREADS = 'forum-threads';
const THREADS_PER_COURSE = 2_000;

const asFile = (value: unknown): Buffer => Buffer.from(JSON.stringify(value));
const threadsIn = (file: Buffer): ThreadIds[] => JSON.parse(file.toString() || '[]') as ThreadIds[];
const keyOf = ({ org_id, course_id }: Course): string => JSON.stringify([org_id, course_id]);

export function activateDocuments(
  warehouse: Warehouse,
  scope: Course,
  entries: readonly Entry[],
): Promise<void> {
  return activate(warehouse, 'forum-documents', asFile(entries), [scope]);
}

/**
 * Fixes which answered threads the courses in `scope` draft from, and returns their number. A draft would otherwise
 * depend on which posts the sink happened to have stored. Only ids are kept, so deleting a post withdraws its text.
 */
export async function activateThreads(warehouse: Warehouse, scope: Course, wanted: boolean): Promise<number> {
  const inScope = (course: Course): boolean =>
    scopesOf(course).some((wider) => keyOf(wider) === keyOf(scope));
  const threads = wanted ? (await answeredThreads(warehouse, THREADS_PER_COURSE)).filter(inScope) : [];
  const before = new Map(
    (await activeModels(warehouse, THREADS)).filter(inScope).map((model) => [keyOf(model), model]),
  );
  const now = Map.groupBy(threads, keyOf);
  const changed = [...new Set([...before.keys(), ...now.keys()])].flatMap((key) => {
    const { org_id, course_id } = before.get(key) ?? now.get(key)![0]!;
    const file = asFile(now.get(key)?.map(({ ids }) => ids) ?? []);
    return before.get(key)?.file.equals(file) ? [] : [{ task: THREADS, org_id, course_id, file } as const];
  });
  await activateModels(warehouse, changed);
  return threads.length;
}

/** Takes the threads that hold one of these posts off the shelves. Returns the answers of all that ever were on one. */
export async function withdrawThreads(warehouse: Warehouse, posts: ReadonlySet<string>): Promise<string[]> {
  const isTheirs = (ids: ThreadIds): boolean => ids.some((id) => posts.has(id));
  const affected = (await activeModels(warehouse, THREADS)).filter(({ file }) =>
    threadsIn(file).some(isTheirs),
  );
  await activateModels(
    warehouse,
    affected.map((shelf) => ({
      ...shelf,
      task: THREADS,
      file: asFile(threadsIn(shelf.file).filter((ids) => !isTheirs(ids))),
    })),
  );
  const ever = (await pastModels(warehouse, THREADS)).flatMap(({ file }) => threadsIn(file).filter(isTheirs));
  return [...new Set(ever.map(([, answer]) => answer))];
}

async function threadShelf(warehouse: Warehouse, threads: ThreadIds[]): Promise<Shelf> {
  const posts = await storedPosts(warehouse, threads.flat());
  return new Shelf(
    threads.flatMap((ids): Entry[] => {
      const [asked, answer] = ids.map((id) => posts.get(id));
      if (!asked || !answer) return [];
      const { text, post_id: location, created_at: answered_at } = answer;
      return [{ kind: 'thread', title: asked.text, text, location, asked_in: asked.id, answered_at }];
    }),
  );
}

/** What a course drafts from: the documents of every scope that it is in, and its own threads. */
export async function activeKnowledge(
  warehouse: Warehouse,
): Promise<(course: Course) => Active<Shelf | undefined>[]> {
  const documents = await activeByCourse(
    warehouse,
    'forum-documents',
    (file) => new Shelf(JSON.parse((file as Buffer).toString()) as Entry[]),
  );
  const threads = await activeByCourse(warehouse, THREADS, (file) =>
    threadShelf(warehouse, threadsIn(file as Buffer)),
  );
  return (course) =>
    [...scopesOf(course).map(documents), threads(course)].filter((shelf) => shelf !== undefined);
}
