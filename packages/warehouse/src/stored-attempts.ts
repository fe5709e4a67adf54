import type { Course } from '@coursepulse/core';
import type { Attempt } from '@coursepulse/events';
import { listParameter, type Warehouse } from './warehouse.js';

export type StoredAttempt = Pick<Attempt, 'learner_id' | 'exercise_id' | 'skills' | 'correct'> & {
  position: number;
};

const ATTEMPTS_A_PAGE = 100_000;
export const IN_COURSE = 'course_id = {course_id:String} AND org_id = {org_id:String}';

export function coursesWithAttempts(warehouse: Warehouse): Promise<Course[]> {
  return warehouse.query(
    'SELECT DISTINCT org_id, course_id FROM attempt_rows WHERE NOT deleted ORDER BY ALL',
  );
}

/** A course's learners, by subject, in pages of about so many attempts. */
export async function learnerPages(warehouse: Warehouse, course: Course): Promise<string[][]> {
  const pages = await warehouse.query<{ subjects: string[] }>(
    `SELECT groupArray(subject) AS subjects FROM (
       SELECT subject, intDiv(sum(count()) OVER (ORDER BY subject), {size:UInt32}) AS page
       FROM attempt_rows WHERE ${IN_COURSE} GROUP BY subject
     ) GROUP BY page ORDER BY page`,
    { ...course, size: ATTEMPTS_A_PAGE },
  );
  return pages.map(({ subjects }) => subjects);
}

/** The live attempts of these learners. */
export function storedAttempts(
  warehouse: Warehouse,
  course: Course,
  subjects: readonly string[],
): Promise<StoredAttempt[]> {
  return warehouse.lookUp<string, StoredAttempt>(
    `SELECT learner_id, exercise_id, skills, correct, position FROM attempt_rows FINAL
     WHERE ${IN_COURSE} AND subject IN ${listParameter('subjects')} AND NOT deleted`,
    subjects,
    (slice) => ({ ...course, subjects: slice.join() }),
  );
}
