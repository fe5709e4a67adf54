import { hasTimeOfDay } from '@coursepulse/core';
import { digest, type Kind } from '@coursepulse/events';
import { Occurrences } from './occurrences.js';
import type { RawRecord } from './records.js';

// Stored ids depend on everything here. A change would store each record a second time.

/** What makes two records without ids the same one. A new attribute or cohort column does not change it. */
function essence(record: RawRecord): unknown[] {
  const { org_id, source, course_id, text, rating, exercise_id, skills, correct, sequence } = record;
  const person = record.author_id ?? record.learner_id;
  return [
    org_id,
    source,
    course_id,
    person,
    timeOf(record),
    text,
    rating,
    exercise_id,
    skills,
    correct,
    sequence,
  ];
}

function timeOf(record: RawRecord): number | undefined {
  return record.created_at ?? record.attempted_at;
}

/** A key for one learner in one course. */
export function learnerOf({ org_id, course_id, learner_id }: RawRecord): string {
  return JSON.stringify([org_id, course_id, learner_id]);
}

export function sourceId(kind: Kind, record: RawRecord): string | undefined {
  return record[`${kind}_id`] ?? record.derived_id;
}

function stamp(record: RawRecord, hex: string, occurrence = 0): void {
  record.derived_id = `auto-${hex}${occurrence > 0 ? `-${occurrence}` : ''}`;
}

/**
 * Gives the rows of one file ids, where they have none. A dated row gets a digest of its content and its
 * occurrence number. An undated one gets a digest of the undated rows so far (the learner's, for attempts).
 * Either way equal rows stay separate records, and a file that has grown keeps the ids of its old rows.
 */
export function fileStamper(kind: Kind): (record: RawRecord) => void {
  const occurrences = new Occurrences();
  const chains = new Map<string, string>();
  return (record) => {
    if (sourceId(kind, record)) return;
    if (timeOf(record) !== undefined) {
      const content = digest(...essence(record));
      stamp(record, content, occurrences.next(content));
      return;
    }
    const chain = kind === 'attempt' ? learnerOf(record) : '';
    const link = digest(chains.get(chain), ...essence(record));
    chains.set(chain, link);
    stamp(record, link);
  };
}

/**
 * Gives another producer's message an id, if it has none. With a time of day it is a digest of the content,
 * so that a resend is a duplicate. Otherwise equal messages may be different events, and its place decides.
 */
export function stampMessage(kind: Kind, record: RawRecord, place: string): void {
  if (sourceId(kind, record)) return;
  stamp(
    record,
    hasTimeOfDay(timeOf(record)) ? digest(...essence(record)) : digest(place, ...essence(record)),
  );
}

/** The envelope's id. An attempt's own id need only be unique for its learner and exercise. */
export function recordId(kind: Kind, record: RawRecord): string {
  const { org_id, source, course_id, learner_id, exercise_id } = record;
  return digest(kind, org_id, source, course_id, sourceId(kind, record), learner_id, exercise_id);
}

/** Tells an edit from a replay. Absent fields leave no trace, so a later release may add fields. */
export function contentDigest(record: RawRecord): string {
  return digest(Object.entries(record).sort(([a], [b]) => (a < b ? -1 : 1)));
}
