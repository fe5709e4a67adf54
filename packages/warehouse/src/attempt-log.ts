import type { Attempt, Context, Enveloped } from '@coursepulse/events';
import type { LogEntry } from '@coursepulse/tracing';
import { ATTEMPT, valuesOf } from './columns.js';
import { listParameter, type Warehouse } from './warehouse.js';

export type EnvelopeRow = Context & { id: string; subject: string; deleted: boolean; revision: number };
type LogRow = EnvelopeRow & Omit<Attempt, keyof Enveloped> & Omit<LogEntry, 'attempt'>;

export const ENVELOPE_FIELDS =
  'id, subject, deleted, toFloat64(revision) AS revision, org_id, source, course_id, cohort, attributes';
export const ATTEMPT_FIELDS = `attempt_id, learner_id, exercise_id, skills, correct,
  toFloat64(toUnixTimestamp64Milli(attempted_at)) AS attempted_at, toFloat64(sequence) AS sequence`;

/** Makes a row into a record that no model has labelled yet. */
export function unpacked<Row extends EnvelopeRow>(row: Row): Enveloped & Omit<Row, keyof EnvelopeRow> {
  const { id, subject, deleted, revision, org_id, source, course_id, cohort, attributes, ...rest } = row;
  const envelope = { id, subject: subject || null, deleted, version: { revision, generation: 0, trace: 0 } };
  return { envelope, context: { org_id, source, course_id, cohort, attributes }, ...rest };
}

export function appendToLog(warehouse: Warehouse, entries: readonly LogEntry[]): Promise<void> {
  const values = valuesOf(ATTEMPT);
  return warehouse.insert(
    'attempt_log',
    [...Object.keys(ATTEMPT), 'arrival', 'generation'],
    entries.map(({ attempt, arrival, generation }) => [...values(attempt), arrival, generation]),
  );
}

/** Everything logged for these learners in one course, each learner's entries in order of arrival. */
export async function readLogs(
  warehouse: Warehouse,
  course: string,
  subjects: readonly string[],
): Promise<LogEntry[]> {
  // An insert that was retried may have landed twice.
  const rows = await warehouse.lookUp<string, LogRow>(
    `SELECT ${ENVELOPE_FIELDS}, ${ATTEMPT_FIELDS}, generation, arrival
     FROM attempt_log WHERE course_id = {course:String} AND subject IN ${listParameter('subjects')}
     ORDER BY subject, arrival, id LIMIT 1 BY id, revision`,
    subjects,
    (slice) => ({ course, subjects: slice.join() }),
  );
  return rows.map(({ arrival, generation, ...row }) => ({ attempt: unpacked(row), arrival, generation }));
}
