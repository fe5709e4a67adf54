import type { Course } from '@coursepulse/core';
import type { Attempt, Enveloped, Kind, TextKind, TextRecord } from '@coursepulse/events';
import { ATTEMPT_FIELDS, ENVELOPE_FIELDS, type EnvelopeRow, unpacked } from './attempt-log.js';
import { tableOf } from './rows.js';
import { IN_COURSE } from './stored-attempts.js';
import { listParameter, type Warehouse } from './warehouse.js';

/** A text as the preprocessor left it, before it was split or labelled. */
export type StoredText = Omit<TextRecord, 'sentences' | 'topic_model' | 'scores' | 'encoder_model'>;

const TEXTS_A_PAGE = 2_000;
const LEARNERS_A_PAGE = 1_000;
const STALE = 'NOT deleted AND generation < {generation:UInt32}';

const NOT_A_POST = "'' AS thread_id, '' AS parent_id, '' AS author_role";
const OWN_FIELDS: Record<TextKind, string> = {
  review: `discipline, rating, ${NOT_A_POST}`,
  tweet: `'' AS discipline, NULL AS rating, ${NOT_A_POST}`,
  post: 'discipline, NULL AS rating, thread_id, parent_id, author_role',
};

function textFields(kind: TextKind): string {
  return `${ENVELOPE_FIELDS}, '${kind}' AS kind, ${kind}_id AS source_id, author_id, text, language, ${OWN_FIELDS[kind]},
    toFloat64(toUnixTimestamp64Milli(created_at)) AS created_at FROM ${tableOf(`labeled.${kind}s`)} FINAL`;
}

type Row<Item> = EnvelopeRow & Omit<Item, keyof Enveloped>;

/** For each course, how many live records of a kind each generation has labelled. */
export async function generationsOf(
  warehouse: Warehouse,
  kind: Kind,
): Promise<[Course, { generation: number; records: number }[]][]> {
  const rows = await warehouse.query<Course & { generation: number; records: number }>(
    `SELECT org_id, course_id, generation, toFloat64(count()) AS records FROM ${tableOf(`labeled.${kind}s`)} FINAL
     WHERE NOT deleted GROUP BY ALL ORDER BY ALL`,
  );
  return [...Map.groupBy(rows, ({ org_id, course_id }) => JSON.stringify([org_id, course_id])).values()].map(
    (group) => [{ org_id: group[0]!.org_id, course_id: group[0]!.course_id }, group],
  );
}

/** A course's texts that were labelled before `generation`, a page at a time. */
export async function* staleTexts(
  warehouse: Warehouse,
  kind: TextKind,
  course: Course,
  generation: number,
): AsyncGenerator<StoredText[]> {
  for (let after = ''; ;) {
    const rows = await warehouse.query<Row<StoredText>>(
      `SELECT ${textFields(kind)} WHERE ${IN_COURSE} AND id > {after:String} AND ${STALE} ORDER BY course_id, id LIMIT ${TEXTS_A_PAGE}`,
      { ...course, generation, after },
    );
    if (rows.length === 0) return;
    after = rows.at(-1)!.id;
    yield rows.map(unpacked);
  }
}

export async function textsById(
  warehouse: Warehouse,
  kind: TextKind,
  ids: readonly string[],
): Promise<StoredText[]> {
  const rows = await warehouse.lookUp<string, Row<StoredText>>(
    `SELECT ${textFields(kind)} WHERE id IN ${listParameter('ids')} AND NOT deleted`,
    ids,
    (slice) => ({ ids: slice.join() }),
  );
  return rows.map(unpacked);
}

/** Each learner's first attempt that was traced before `generation`. A repeat of it has the tracer redo all that follow. */
export async function* staleAttempts(
  warehouse: Warehouse,
  course: Course,
  generation: number,
): AsyncGenerator<Attempt[]> {
  const learners = await warehouse.query<{ subject: string }>(
    `SELECT DISTINCT subject FROM attempt_rows FINAL WHERE ${IN_COURSE} AND ${STALE} ORDER BY subject`,
    { ...course, generation },
  );
  for (const page of warehouse.slices(learners, LEARNERS_A_PAGE)) {
    const rows = await warehouse.query<Row<Attempt>>(
      `SELECT ${ENVELOPE_FIELDS}, ${ATTEMPT_FIELDS} FROM attempt_rows FINAL
       WHERE ${IN_COURSE} AND subject IN ${listParameter('subjects')} AND ${STALE} ORDER BY position LIMIT 1 BY subject`,
      { ...course, generation, subjects: page.map(({ subject }) => subject).join() },
    );
    yield rows.map(unpacked);
  }
}

/** The tasks whose stored labels come from more than one model, as of the last refresh. */
export async function mixedTasks(warehouse: Warehouse): Promise<string[]> {
  const rows = await warehouse.query<{ task: string }>(
    'SELECT DISTINCT task FROM label_models WHERE mixed ORDER BY task',
  );
  return rows.map(({ task }) => task);
}
