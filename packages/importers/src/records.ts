import { BadRecord } from '@coursepulse/core';
import {
  type Kind,
  KINDS,
  type RawAttempt,
  type RawPost,
  type RawReview,
  type RawTweet,
} from '@coursepulse/events';
import type { Shape } from './columns.js';
import type { DateOrder } from './dates.js';
import { objectReader } from './objects.js';
import { keptOf } from './persons.js';
import type { Found, Skip } from './rows.js';
import * as read from './values.js';

/** A raw record with its empty fields left out. */
type Sparse<Raw> = { [Field in keyof Raw]?: NonNullable<Raw[Field]> };
type Readers<Raw> = { [Field in keyof Raw]: read.Reader<NonNullable<Raw[Field]>> };

export interface RawRecords {
  review: Sparse<RawReview>;
  tweet: Sparse<RawTweet>;
  post: Sparse<RawPost>;
  attempt: Sparse<RawAttempt>;
}

/** A validated record of any kind. */
export type RawRecord = RawRecords['review'] &
  RawRecords['tweet'] &
  RawRecords['post'] &
  RawRecords['attempt'];

const COMMON = {
  org_id: read.readLabel,
  source: read.readLabel,
  course_id: read.readLabel,
  cohort: read.readLabel,
  attributes: read.readAttributes,
  updated_at: read.readTime,
  revision: read.readRevision,
  deleted: read.readFlag,
  derived_id: read.readLabel,
  conceal: read.readLabel,
};
const WRITTEN = { text: read.readText, created_at: read.readTime, author_id: read.readId, ...COMMON };

/** Typed by the Avro schemas, so that a new field there does not compile until it has a reader here. */
const READERS = {
  review: {
    review_id: read.readId,
    discipline: read.readLabel,
    rating: read.readRating,
    ...WRITTEN,
  } satisfies Readers<RawReview>,
  tweet: { tweet_id: read.readId, ...WRITTEN } satisfies Readers<RawTweet>,
  post: {
    post_id: read.readId,
    discipline: read.readLabel,
    thread_id: read.readLabel,
    parent_id: read.readLabel,
    author_role: read.readLabel,
    ...WRITTEN,
  } satisfies Readers<RawPost>,
  attempt: {
    attempt_id: read.readId,
    learner_id: read.readId,
    exercise_id: read.readId,
    skills: read.readList,
    correct: read.readCredit,
    attempted_at: read.readTime,
    sequence: read.readSequence,
    ...COMMON,
  } satisfies Readers<RawAttempt>,
};

function byKind<T>(make: (kind: Kind) => T): Record<Kind, T> {
  return Object.fromEntries(KINDS.map((kind) => [kind, make(kind)])) as Record<Kind, T>;
}

const FIELDS = byKind((kind) => Object.entries<read.Reader<unknown>>(READERS[kind]));

export const SHAPES = byKind<Shape>((kind) => ({
  kind,
  fields: Object.keys(READERS[kind]),
  required: kind === 'attempt' ? [['learner_id'], ['correct'], ['exercise_id', 'skills']] : [['text']],
}));

function lackIn(kind: Kind, record: RawRecord): string | undefined {
  if (kind === 'attempt') {
    if (!record.learner_id) return 'learner_id is missing';
    if (!record.exercise_id && !record.skills) return 'exercise_id and skills are both missing';
  }
  if (record.deleted) return record[`${kind}_id`] ? undefined : `a deletion needs a ${kind}_id`;
  if (kind === 'attempt') return record.correct === undefined ? 'correct is missing' : undefined;
  if (record.text || record.rating) return undefined;
  return kind === 'review' ? 'text and rating are both missing' : 'text is missing';
}

/** Validates values that are already under their field names. Other values are dropped. */
function parseRecord(kind: Kind, values: Record<string, unknown>, order?: DateOrder): RawRecord {
  const record: Record<string, unknown> = {};
  for (const [field, reader] of FIELDS[kind]) {
    const value = values[field] === undefined ? null : reader(values[field], field, order);
    if (value !== null) record[field] = value;
  }
  const lack = lackIn(kind, record);
  if (lack) throw new BadRecord(lack);
  return record;
}

/** A valid record, or why there is none and what a dead letter may keep. */
export type Validated = { record: RawRecord } | { fault: string; kept?: string };

export function validate(kind: Kind, { values, partial, exact }: Found, order?: DateOrder): Validated {
  try {
    return { record: parseRecord(kind, values, order) };
  } catch (error) {
    if (!(error instanceof BadRecord)) throw error;
    // A column that was taken by a common name may hold something else, such as "week 3".
    const date = exact === false ? /^(\w+) is not a date/.exec(error.message)?.[1] : undefined;
    const fault = error.message + (date ? `, or leave it out with --map ${date}=-` : '');
    return { fault, kept: keptOf(values, partial) };
  }
}

const MESSAGE_READERS = byKind((kind) => objectReader(SHAPES[kind], {}));

/** Validates a decoded message from a raw topic. An event, or a page of them, may hold any number of records. */
export function readMessage(kind: Kind, message: unknown): (Validated | Skip)[] {
  return MESSAGE_READERS[kind](message).map((reading) =>
    'values' in reading ? validate(kind, reading) : reading,
  );
}
