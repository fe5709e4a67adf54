import { type Course, UserError } from '@coursepulse/core';
import {
  activateModels,
  type Activation,
  activations,
  fileOfActivation,
  type Task,
  type Warehouse,
} from '@coursepulse/warehouse';

/** What users call a model, and how the names of its tasks start. */
const FAMILIES = {
  topic: ['topic'],
  sentiment: ['sentiment-'],
  post: ['forum-model'],
  tracing: ['tracing'],
  keywords: ['keywords'],
  knowledge: ['forum-documents', 'forum-threads'],
};
export type Family = keyof typeof FAMILIES;

export function familyOf(task: Task): Family {
  return (Object.keys(FAMILIES) as Family[]).find((family) =>
    FAMILIES[family].some((start) => task.startsWith(start)),
  )!;
}

/** For each task and course, the activations that have not been rolled back. The last is in use. */
export function stacksOf(history: readonly Activation[]): Activation[][] {
  const places = Map.groupBy(history, ({ task, org_id, course_id }) =>
    JSON.stringify([task, org_id, course_id]),
  );
  return [...places.values()]
    .map((events) =>
      events.reduce<Activation[]>(
        (stack, event) => (event.is_rollback ? stack.slice(0, -1) : [...stack, event]),
        [],
      ),
    )
    .filter((stack) => stack.length > 0);
}

export interface Undone {
  from: Activation;
  /** Absent for the bundled model. */
  to?: Activation;
}

/**
 * Takes a family's newest model out of use wherever `scope` has it, in favour of the one before. This is an
 * activation like any other, so the generation rises.
 */
export async function rollBack(
  warehouse: Warehouse,
  family: Family,
  scope: Partial<Course>,
): Promise<Undone[]> {
  const candidates = stacksOf(await activations(warehouse))
    .map((stack): Undone => ({ from: stack.at(-1)!, to: stack.at(-2) }))
    .filter(
      ({ from: { task, org_id, course_id } }) =>
        familyOf(task) === family &&
        (scope.org_id ?? org_id) === org_id &&
        (scope.course_id ?? course_id) === course_id,
    )
    .sort((a, b) => b.from.activation - a.from.activation);
  const newest = candidates[0]?.from;
  if (!newest)
    throw new UserError(`There is nothing to roll back: no ${family} of your own is active there.`);
  const undone = candidates.filter(
    ({ from }) => from.activation === newest.activation || from.model === newest.model,
  );
  const choices = undone.map(async ({ from, to }) => ({
    ...from,
    file: to ? await fileOfActivation(warehouse, to) : Buffer.alloc(0),
  }));
  await activateModels(warehouse, await Promise.all(choices), true);
  return undone;
}
