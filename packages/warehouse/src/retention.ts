import { erase, IN_KEYS, keysOf } from './erase.js';
import { renewRollups } from './rollups.js';
import type { Warehouse } from './warehouse.js';

/** Days, where 0 is for ever. */
export interface Retention {
  record_days: number;
  dead_letter_days: number;
}

/** A learner must also have had nothing stored for this long, by when no tracer still has them in its cache. */
export const IDLE_HOURS = 24;

export async function retentionOf(warehouse: Warehouse): Promise<Retention & { now: number; due: boolean }> {
  const [policy] = await warehouse.query<Retention & { now: number; due: boolean }>(
    `SELECT record_days, dead_letter_days, toUnixTimestamp(now()) AS now,
       toBool((SELECT max(expired_at) FROM expiries) < greatest(set_at, now64(9) - INTERVAL 1 DAY)) AS due
     FROM retention_policies FINAL`,
  );
  return policy!;
}

/** Changes the parts of the policy that are given, and returns the whole. */
export async function setRetention(warehouse: Warehouse, wanted: Partial<Retention>): Promise<Retention> {
  const old = await retentionOf(warehouse);
  const { record_days = old.record_days, dead_letter_days = old.dead_letter_days } = wanted;
  if (record_days !== old.record_days || dead_letter_days !== old.dead_letter_days)
    await warehouse.insert(
      'retention_policies',
      ['record_days', 'dead_letter_days'],
      [[record_days, dead_letter_days]],
    );
  return { record_days, dead_letter_days };
}

async function expireTexts(warehouse: Warehouse, cutoff: number): Promise<void> {
  // Deletions stay, to hold off replays.
  const expired = `NOT deleted AND least(ifNull(created_at, stored_at), stored_at) < toDateTime(${cutoff})`;
  for (const table of ['intervention_rows', 'review_rows', 'tweet_rows', 'post_rows']) {
    // An older copy with a later time must not outlive the current one, and take its place.
    const outliving = `SELECT id AS key FROM ${table} WHERE NOT (${expired}) AND id IN (SELECT id FROM ${table} FINAL WHERE ${expired})`;
    await erase(warehouse, table, `id ${IN_KEYS}`, await keysOf(warehouse, outliving));
    await erase(warehouse, table, expired);
  }
}

/**
 * Mastery follows from a whole log, so a learner leaves a course all at once. A blank entry stays behind to carry the
 * log's length, or the results of a learner who returns would rank below those that subscribers still hold.
 */
async function expireLearners(warehouse: Warehouse, cutoff: number, now: number): Promise<void> {
  const real = "learner_id != ''";
  const idle = `FROM attempt_log GROUP BY course_id, subject
    HAVING countIf(${real}) > 0 AND maxIf(stored_at, ${real}) < toDateTime(${now - IDLE_HOURS * 3_600})
      AND maxIf(least(ifNull(attempted_at, stored_at), stored_at), ${real}) < toDateTime(${cutoff})`;
  const learner = 'hex(sipHash128(course_id::String, subject))';
  const learners = await keysOf(warehouse, `SELECT ${learner} AS key ${idle}`);
  await warehouse.command(
    `INSERT INTO attempt_log (id, subject, course_id, deleted, arrival)
     SELECT lower(hex(sipHash128(subject, max(arrival)))), subject, course_id, true, max(arrival) + 1 ${idle}`,
  );
  // The log goes last, because it says who is due.
  for (const table of ['attempt_rows', 'recommendation_rows', 'attempt_log'])
    await erase(
      warehouse,
      table,
      `${learner} ${IN_KEYS} AND ${real} AND stored_at <= toDateTime(${now})`,
      learners,
    );
}

/** Erases what is past its retention, unless that was done within a day and under the same policy. */
export async function expire(warehouse: Warehouse): Promise<void> {
  const { record_days, dead_letter_days, now, due } = await retentionOf(warehouse);
  if (!due) return;
  const before = (days: number): number => Math.max(0, now - days * 86_400);
  if (dead_letter_days > 0) {
    await erase(warehouse, 'dead_letter_rows', `stored_at < toDateTime(${before(dead_letter_days)})`);
    const orphans =
      'SELECT id AS key FROM dead_letter_replays WHERE id NOT IN (SELECT id FROM dead_letter_rows)';
    await erase(warehouse, 'dead_letter_replays', `id ${IN_KEYS}`, await keysOf(warehouse, orphans));
  }
  if (record_days > 0) {
    await expireTexts(warehouse, before(record_days));
    await expireLearners(warehouse, before(record_days), now);
    await renewRollups(warehouse);
  }
  await warehouse.command('INSERT INTO expiries SELECT now64(9)');
}
