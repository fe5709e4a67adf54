import { type Course, UserError } from '@coursepulse/core';
import { type Family, sentimentTask } from '@coursepulse/pipeline';
import type { Unit } from '@coursepulse/sentiment/names';
import type { Task } from '@coursepulse/warehouse';
import { courseName } from './output.js';

/** Something that a model can be active for. */
export type Place = Course & { task: Task };

export interface PlaceOptions {
  kind?: Unit[];
  course?: string[];
  org?: string;
}

export function placeName({ task, org_id, course_id }: Place): string {
  if (task.startsWith('sentiment-')) return `${task.slice('sentiment-'.length)}s`;
  if (task === 'tracing' || task === 'forum-threads' || course_id) return courseName({ org_id, course_id });
  return org_id ? `${org_id}: every course` : 'every course';
}

/** Where the options put a model. Without any, that is where it was active before. */
export function placesFor(
  family: Family,
  { kind, course, org }: PlaceOptions,
  before: readonly Place[],
): Place[] {
  const byCourse = family === 'post' || family === 'tracing';
  if (kind && family !== 'sentiment')
    throw new UserError(`--kind is for a sentiment model, and this is a ${family} model.`);
  if ((course ?? org) !== undefined && !byCourse)
    throw new UserError(`A ${family} model serves every course, so it takes no --course or --org.`);
  if ((kind ?? course ?? org) === undefined && before.length > 0)
    return [
      ...new Map(
        before.map(({ task, org_id, course_id }) => [
          JSON.stringify([task, org_id, course_id]),
          { task, org_id, course_id },
        ]),
      ).values(),
    ];
  if (family === 'sentiment' && !kind)
    throw new UserError('Say what this sentiment model labels, such as --kind review sentence.');
  if (family === 'tracing' && !course)
    throw new UserError('Name the courses of this tracing model with --course.');
  const tasks: Task[] = kind?.map(sentimentTask) ?? [family === 'post' ? 'forum-model' : (family as Task)];
  return tasks.flatMap((task) =>
    (course ?? ['']).map((course_id) => ({ task, org_id: org ?? '', course_id })),
  );
}
