import type { Context, DeadLetter, Envelope, Kind, RecordOf } from '@coursepulse/events';
import type { Warehouse } from './warehouse.js';

const TABLES = {
  'labeled.reviews': 'review_rows',
  'labeled.tweets': 'tweet_rows',
  'labeled.posts': 'post_rows',
  'labeled.attempts': 'attempt_rows',
  'dead-letters': 'dead_letter_rows',
} as const;

export type StoredTopic = keyof typeof TABLES;
export const STORED_TOPICS = Object.keys(TABLES) as StoredTopic[];

export interface Enveloped {
  envelope: Envelope;
  context: Context;
  created_at?: number | null;
  attempted_at?: number | null;
}

/** A bare number could be read as seconds. */
function sqlTime(time: number): string {
  return new Date(time).toISOString().slice(0, -1);
}

/** The envelope and context become columns. Every other field already has its column's name. */
export function rowOf(record: Enveloped): Record<string, unknown> {
  const { envelope, context, created_at: createdAt, attempted_at: attemptedAt } = record;
  const row = Object.assign(
    {} as Record<string, unknown>,
    record as object,
    context as object,
    envelope.version as object,
  );
  row.envelope = row.context = undefined;
  row.id = envelope.id;
  row.subject = envelope.subject ?? '';
  row.deleted = envelope.deleted;
  if (createdAt) row.created_at = sqlTime(createdAt);
  if (attemptedAt) row.attempted_at = sqlTime(attemptedAt);
  return row;
}

function deadLetterRow(letter: DeadLetter): object {
  return { ...letter, payload: letter.payload.toString(), rejected_at: sqlTime(letter.rejected_at) };
}

/** Safe to repeat: the views show one row for each id. */
export function storeRecords(
  warehouse: Warehouse,
  topic: StoredTopic,
  records: readonly RecordOf<StoredTopic>[],
): Promise<void> {
  return warehouse.insert(
    TABLES[topic],
    records.map((record) => ('envelope' in record ? rowOf(record) : deadLetterRow(record))),
  );
}

export interface StoredVersion {
  revision: number;
  generation: number;
}

/** The current version of each of these records that is stored, by id. */
export async function storedVersions(
  warehouse: Warehouse,
  kind: Kind,
  records: readonly Enveloped[],
): Promise<Map<string, StoredVersion>> {
  const rows = await warehouse.lookUp<Enveloped, { id: string; latest: [number, number] }>(
    `SELECT id, max((toFloat64(revision), generation)) AS latest FROM ${TABLES[`labeled.${kind}s`]}
     WHERE ${kind === 'attempt' ? 'subject IN {subjects:Array(String)} AND' : ''} id IN {ids:Array(String)} GROUP BY id`,
    records,
    (slice) => ({
      ids: slice.map(({ envelope }) => envelope.id),
      subjects: [...new Set(slice.map(({ envelope }) => envelope.subject ?? ''))],
    }),
  );
  return new Map(rows.map(({ id, latest: [revision, generation] }) => [id, { revision, generation }]));
}
