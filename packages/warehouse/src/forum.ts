import { listParameter, type Warehouse } from './warehouse.js';

/** The records of a question and its answer. */
export type ThreadIds = [question: string, answer: string];

export interface AnsweredThread {
  org_id: string;
  course_id: string;
  ids: ThreadIds;
}

/** Each course's latest answered questions. Staff's "We are looking into it" settles a post, but is no answer to reuse. */
export function answeredThreads(warehouse: Warehouse, perCourse: number): Promise<AnsweredThread[]> {
  return warehouse.query(
    `SELECT org_id, course_id, [record_id, answer_record_id] AS ids FROM forum_answers
     WHERE record_id IN (SELECT record_id FROM posts WHERE question)
       AND answer_record_id IN (SELECT record_id FROM posts WHERE answer OR (from_staff AND NOT question AND length(text) >= 60))
     ORDER BY answered_at DESC, record_id LIMIT ${perCourse} BY org_id, course_id`,
  );
}

export interface StoredPost {
  id: string;
  post_id: string;
  text: string;
  created_at: number | null;
}

/** The current text of those of these posts that are not deleted, by id. */
export async function storedPosts(
  warehouse: Warehouse,
  ids: readonly string[],
): Promise<Map<string, StoredPost>> {
  const rows = await warehouse.lookUp<string, StoredPost>(
    `SELECT record_id AS id, post_id, text, toFloat64(toUnixTimestamp64Milli(posts.created_at)) AS created_at
     FROM posts WHERE record_id IN ${listParameter('ids')}`,
    ids,
    (slice) => ({ ids: slice.join() }),
  );
  return new Map(rows.map((row) => [row.id, row]));
}
