import type { Enveloped, Kind, RecordOf } from '@coursepulse/events';
import * as columns from './columns.js';
import { listParameter, type Warehouse } from './warehouse.js';

export type StoredTopic =
  `labeled.${Kind}s` | 'learner.recommendations' | 'forum.interventions' | 'dead-letters';

const TABLES: { [T in StoredTopic]: [name: string, columns: columns.Columns<RecordOf<T>>] } = {
  'learner.recommendations': ['recommendation_rows', columns.RECOMMENDATIONS],
  'labeled.reviews': ['review_rows', columns.LABELED_REVIEW],
  'labeled.tweets': ['tweet_rows', columns.LABELED_TWEET],
  'labeled.posts': ['post_rows', columns.LABELED_POST],
  'labeled.attempts': ['attempt_rows', columns.LABELED_ATTEMPT],
  'forum.interventions': ['intervention_rows', columns.INTERVENTION],
  'dead-letters': ['dead_letter_rows', columns.DEAD_LETTER],
};

export const STORED_TOPICS = Object.keys(TABLES) as StoredTopic[];

export function tableOf(topic: StoredTopic): string {
  return TABLES[topic][0];
}

/** Safe to repeat: the views show one row for each id. */
export function storeRecords<T extends StoredTopic>(
  warehouse: Warehouse,
  topic: T,
  records: readonly RecordOf<T>[],
): Promise<void> {
  const [table, layout] = TABLES[topic];
  return warehouse.insert(table, Object.keys(layout), records.map(columns.valuesOf(layout)));
}

export interface StoredVersion {
  revision: number;
  generation: number;
}

type Findable = Enveloped & { attempted_at?: number | null };

/**
 * Narrows the search for attempts to their learners. An id derived from the content (revision 0) also fixes
 * the time, which lets the search pass over all that is older or newer.
 */
function attemptFilter(records: readonly Findable[]): string {
  const learners = `subject IN ${listParameter('subjects')} AND`;
  let [from, to] = [Infinity, 0];
  for (const { envelope, attempted_at: time } of records) {
    if (envelope.version.revision !== 0 || !time) return learners;
    from = Math.min(from, time);
    to = Math.max(to, time);
  }
  return `attempted_at BETWEEN fromUnixTimestamp64Milli(${from}) AND fromUnixTimestamp64Milli(${to}) AND ${learners}`;
}

/** The current version of each of these records that is stored, by id. */
export async function storedVersions(
  warehouse: Warehouse,
  kind: Kind,
  records: readonly Findable[],
): Promise<Map<string, StoredVersion>> {
  const rows = await warehouse.lookUp<Findable, { id: string; latest: [number, number] }>(
    `SELECT id, max((toFloat64(revision), generation)) AS latest FROM ${tableOf(`labeled.${kind}s`)}
     WHERE ${kind === 'attempt' ? attemptFilter(records) : ''} id IN ${listParameter('ids')} GROUP BY id`,
    records,
    (slice) => ({
      ids: slice.map(({ envelope }) => envelope.id).join(),
      subjects: [...new Set(slice.map(({ envelope }) => envelope.subject))].join(),
    }),
  );
  return new Map(rows.map(({ id, latest: [revision, generation] }) => [id, { revision, generation }]));
}
