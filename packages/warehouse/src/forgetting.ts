import { type Enveloped, FORGOTTEN, KINDS, type WithdrawnTopic, WITHDRAWN_TOPICS } from '@coursepulse/events';
import { erase, IN_KEYS, keysOf } from './erase.js';
import { tableOf } from './rows.js';
import { suppress } from './suppression.js';
import type { Warehouse } from './warehouse.js';

const THEIRS = `subject ${IN_KEYS}`;
const NOT_WITHDRAWN = `revision < ${FORGOTTEN.revision}`;
const TABLES = WITHDRAWN_TOPICS.map(tableOf);

/** The tables that hold a person's data, besides the rollups. */
export const PERSONAL_TABLES = [...TABLES, 'attempt_log', 'revisions', 'dead_letter_rows'];

export type Owned = Enveloped & { post_id: string };

/** The records whose current version is by one of these subjects, those that are withdrawn included. */
export async function recordsBy(
  warehouse: Warehouse,
  topic: WithdrawnTopic,
  subjects: readonly string[],
): Promise<Owned[]> {
  type Row = Record<'id' | 'subject' | 'org_id' | 'course_id' | 'post_id', string> & { deleted: boolean };
  const hasPostId = topic === 'labeled.posts' || topic === 'forum.interventions';
  const rows = await warehouse.lookUp<string, Row>(
    `SELECT id, subject, deleted, org_id, course_id, ${hasPostId ? 'post_id' : "'' AS post_id"}
     FROM ${tableOf(topic)} FINAL WHERE ${THEIRS} ORDER BY id`,
    subjects,
    (slice) => ({ keys: slice.join() }),
  );
  return rows.map(({ id, subject, deleted, org_id, course_id, post_id }) => ({
    envelope: { id, subject, deleted, version: FORGOTTEN },
    context: { org_id, course_id, source: '', cohort: '', attributes: {} },
    post_id,
  }));
}

/** Erases every copy of these subjects' records but their withdrawals, which must be stored first. */
export async function eraseSubjects(warehouse: Warehouse, subjects: readonly string[]): Promise<void> {
  await erase(warehouse, 'attempt_log', THEIRS, subjects);
  const withdrawn = (table: string): string =>
    `SELECT id FROM ${table} WHERE ${THEIRS} AND NOT ${NOT_WITHDRAWN}`;
  for (const table of TABLES) {
    await erase(warehouse, table, `${THEIRS} AND ${NOT_WITHDRAWN}`, subjects);
    // An earlier version may have named no author.
    const unnamed = await keysOf(
      warehouse,
      `SELECT id AS key FROM ${table} WHERE ${NOT_WITHDRAWN} AND id IN (${withdrawn(table)})`,
      subjects,
    );
    await erase(warehouse, table, `id ${IN_KEYS} AND ${NOT_WITHDRAWN}`, unnamed);
  }
  const revised = `SELECT id AS key FROM revisions WHERE id IN (${TABLES.map(withdrawn).join(' UNION ALL ')})`;
  await erase(warehouse, 'revisions', `id ${IN_KEYS}`, await keysOf(warehouse, revised, subjects));
}

/** The organisations that have live records of the subjects that `subjectsIn` gives for them. */
export async function organisationsOf(
  warehouse: Warehouse,
  subjectsIn: (org: string) => string[],
): Promise<string[]> {
  const records = `(${KINDS.map((kind) => `SELECT org_id, subject FROM ${tableOf(`labeled.${kind}s`)} WHERE NOT deleted`).join(' UNION ALL ')})`;
  const all = await warehouse.query<{ org_id: string }>(`SELECT DISTINCT org_id FROM ${records}`);
  const rows = await warehouse.lookUp<string, { org_id: string }>(
    `SELECT DISTINCT org_id FROM ${records} WHERE ${THEIRS}`,
    all.flatMap(({ org_id }) => subjectsIn(org_id)),
    (slice) => ({ keys: slice.join() }),
  );
  return [...new Set(rows.map(({ org_id }) => org_id))].sort();
}

const NAMES_PER_SEARCH = 100;

/** The digests of the dead letters whose payload holds one of these names as a whole word. */
export async function lettersNaming(warehouse: Warehouse, names: readonly string[]): Promise<string[]> {
  const digests = new Set<string>();
  for (const slice of warehouse.slices(names, NAMES_PER_SEARCH)) {
    const rows = await warehouse.query<{ payload_digest: string }>(
      `WITH arrayStringConcat(arrayMap(name -> regexpQuoteMeta(name), {names:Array(String)}), '|') AS choices
       SELECT DISTINCT payload_digest FROM dead_letter_rows
       WHERE match(payload, concat('(?i)(^|[^0-9a-z])(', choices, ')($|[^0-9a-z])')) SETTINGS log_queries = 0`,
      { names: slice },
    );
    for (const { payload_digest } of rows) digests.add(payload_digest);
  }
  return [...digests];
}

/** Empties these letters' payloads, now and whenever the same bytes are rejected again. */
export async function eraseLetters(warehouse: Warehouse, digests: readonly string[]): Promise<void> {
  await suppress(warehouse, digests, false);
  await erase(
    warehouse,
    'dead_letter_rows',
    `payload != '' AND payload_digest ${IN_KEYS}`,
    digests,
    "UPDATE payload = ''",
  );
}

/** Erases the drafts that cite one of these answers, and returns the ids of their posts. */
export async function eraseDraftsCiting(warehouse: Warehouse, answers: readonly string[]): Promise<string[]> {
  const citing = await keysOf(
    warehouse,
    `SELECT id AS key FROM intervention_rows ARRAY JOIN arrayConcat(sources, related) AS cited
     WHERE cited.kind = 'thread' AND (org_id, course_id, cited.location) IN (SELECT org_id, course_id, post_id FROM post_rows WHERE id ${IN_KEYS})`,
    answers,
  );
  await erase(warehouse, 'intervention_rows', `id ${IN_KEYS} AND NOT deleted`, citing);
  return citing;
}
