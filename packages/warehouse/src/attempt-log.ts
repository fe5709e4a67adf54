import type { Attempt } from '@coursepulse/events';
import type { LogEntry } from '@coursepulse/tracing';
import { ATTEMPT, valuesOf } from './columns.js';
import { listParameter, type Warehouse } from './warehouse.js';

type LogRow = Omit<Attempt, 'envelope' | 'context'> &
  Attempt['context'] & {
    id: string;
    subject: string;
    deleted: boolean;
    revision: number;
    generation: number;
    arrival: number;
  };

export function appendToLog(warehouse: Warehouse, entries: readonly LogEntry[]): Promise<void> {
  const values = valuesOf(ATTEMPT);
  return warehouse.insert(
    'attempt_log',
    [...Object.keys(ATTEMPT), 'arrival', 'generation'],
    entries.map(({ attempt, arrival, generation }) => [...values(attempt), arrival, generation]),
  );
}

function entryOf(row: LogRow): LogEntry {
  const {
    id,
    subject,
    deleted,
    revision,
    generation,
    arrival,
    org_id,
    source,
    course_id,
    cohort,
    attributes,
    ...answer
  } = row;
  const envelope = { id, subject, deleted, version: { revision, generation: 0, trace: 0 } };
  return {
    attempt: { envelope, context: { org_id, source, course_id, cohort, attributes }, ...answer },
    arrival,
    generation,
  };
}

/** Everything logged for these learners in one course, each learner's entries in order of arrival. */
export async function readLogs(
  warehouse: Warehouse,
  course: string,
  subjects: readonly string[],
): Promise<LogEntry[]> {
  // An insert that was retried may have landed twice.
  const rows = await warehouse.lookUp<string, LogRow>(
    `SELECT id, subject, deleted, toFloat64(revision) AS revision, generation, arrival,
       org_id, source, course_id, cohort, attributes, attempt_id, learner_id, exercise_id, skills, correct,
       toFloat64(toUnixTimestamp64Milli(attempted_at)) AS attempted_at, toFloat64(sequence) AS sequence
     FROM attempt_log WHERE course_id = {course:String} AND subject IN ${listParameter('subjects')}
     ORDER BY subject, arrival, id LIMIT 1 BY id, revision`,
    subjects,
    (slice) => ({ course, subjects: slice.join() }),
  );
  return rows.map(entryOf);
}
