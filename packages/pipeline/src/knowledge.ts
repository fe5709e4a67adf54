import { groupBy } from '@coursepulse/core';
import { type Entry, Shelf } from '@coursepulse/curation';
import {
  activateModels,
  activeModels,
  answeredThreads,
  storedPosts,
  type ThreadIds,
  type Warehouse,
} from '@coursepulse/warehouse';
import { type Active, BUNDLED_GENERATION } from './generations.js';
import { activate, activeByCourse, type Course, scopesOf } from './models.js';

const THREADS_PER_COURSE = 2_000;

const asFile = (value: unknown): Buffer => Buffer.from(JSON.stringify(value));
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
    (await activeModels(warehouse, 'forum-threads')).filter(inScope).map((model) => [keyOf(model), model]),
  );
  const now = groupBy(threads, keyOf);
  const changed = [...new Set([...before.keys(), ...now.keys()])].flatMap((key) => {
    const { org_id, course_id } = before.get(key) ?? now.get(key)![0]!;
    const file = asFile(now.get(key)?.map(({ ids }) => ids) ?? []);
    return before.get(key)?.file.equals(file) ? [] : [{ org_id, course_id, file }];
  });
  await activateModels(warehouse, 'forum-threads', changed);
  return threads.length;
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
export async function activeKnowledge(warehouse: Warehouse): Promise<(course: Course) => Active<Shelf>[]> {
  const documents = await activeByCourse(
    warehouse,
    'forum-documents',
    (file) => new Shelf(JSON.parse((file as Buffer).toString()) as Entry[]),
  );
  const threads = new Map<string, Active<Shelf>>();
  for (const stored of await activeModels(warehouse, 'forum-threads')) {
    const model = await threadShelf(warehouse, JSON.parse(stored.file.toString()) as ThreadIds[]);
    threads.set(keyOf(stored), { model, generation: BUNDLED_GENERATION + stored.activation });
  }
  return (course) =>
    [...scopesOf(course).map(documents), threads.get(keyOf(course))].filter((shelf) => shelf !== undefined);
}
