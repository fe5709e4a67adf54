import type { Warehouse } from './warehouse.js';

const [REVIEWS, TWEETS, POSTS, ATTEMPTS] = ['review_rows', 'tweet_rows', 'post_rows', 'attempt_rows'];
const EVERY_KIND = [REVIEWS, TWEETS, POSTS, ATTEMPTS];

/** Each rollup, after those that it reads, with the tables that it depends on besides the catalogue. */
const ROLLUPS: Record<string, string[]> = {
  review_cells: [REVIEWS],
  topic_cells: [REVIEWS],
  topic_moments: [REVIEWS],
  topic_trends: [REVIEWS],
  course_preferences: [REVIEWS],
  course_similarities: [REVIEWS],
  course_advice: [REVIEWS],
  tweet_aspects_weekly: [TWEETS],
  forum_cells: [POSTS],
  open_posts: [POSTS, 'intervention_rows'],
  exercise_cells: [ATTEMPTS],
  mastery_cells: [ATTEMPTS],
  hardest_exercises: [ATTEMPTS],
  learner_skills: [ATTEMPTS],
  course_learners: [ATTEMPTS],
  mastery_by_cohort: [ATTEMPTS],
  pipeline_counts: [...EVERY_KIND, 'dead_letter_rows'],
  label_models: EVERY_KIND,
  course_scores: [REVIEWS, POSTS, ATTEMPTS, 'weight_sets'],
  course_health: [...EVERY_KIND, 'weight_sets'],
};

/** Large groupings and sorts spill to disk. */
const SETTINGS = 'max_bytes_before_external_group_by = 300000000, max_bytes_before_external_sort = 300000000';

/** A number for each table that rises with every insert and mutation, and never with a merge. */
async function tableVersions(warehouse: Warehouse): Promise<Map<string, string>> {
  const rows = await warehouse.query<{ table: string; version: string }>(
    `SELECT table, toString(max(greatest(max_block_number, data_version))) AS version
     FROM system.parts WHERE database = currentDatabase() GROUP BY table`,
  );
  return new Map(rows.map(({ table, version }) => [table, version]));
}

function latestRefreshes(
  warehouse: Warehouse,
): Promise<{ rollup: string; refresh: number; inputs: string }[]> {
  return warehouse.query('SELECT rollup, toFloat64(refresh) AS refresh, inputs FROM refreshes FINAL');
}

/**
 * Computes again each rollup whose tables have changed, and returns how many there were. Readers see the old copy
 * until the new one is whole, and it is safe to interrupt or to run twice at once. `mayGoOn` is awaited before each.
 */
export async function refreshRollups(
  warehouse: Warehouse,
  mayGoOn?: () => Promise<boolean>,
): Promise<number> {
  const [clock] = await warehouse.query<{ now: number }>(
    'SELECT toFloat64(toUnixTimestamp64Milli(now64(3))) AS now',
  );
  const versions = await tableVersions(warehouse);
  const last = await latestRefreshes(warehouse);
  let count = 0;
  for (const [rollup, tables] of Object.entries(ROLLUPS)) {
    const before = last.find((row) => row.rollup === rollup);
    const inputs = [...tables, 'course_catalogues', 'schema_migrations']
      .map((table) => versions.get(table))
      .join();
    if (
      before?.inputs === inputs ||
      (!before && !tables.some((table) => table.endsWith('_rows') && versions.has(table)))
    )
      continue;
    if ((await mayGoOn?.()) === false) break;
    const refresh = Math.max(clock!.now, (before?.refresh ?? 0) + 1);
    await warehouse.command(
      `INSERT INTO ${rollup}_rollup SELECT *, ${refresh} FROM ${rollup}_source SETTINGS ${SETTINGS}`,
    );
    await warehouse.insert('refreshes', ['rollup', 'refresh', 'inputs'], [[rollup, refresh, inputs]]);
    // The copy just replaced stays, for queries that have begun to read it.
    if (before) await dropBefore(warehouse, `${rollup}_rollup`, before.refresh);
    count++;
  }
  return count;
}

async function dropBefore(warehouse: Warehouse, table: string, refresh: number): Promise<void> {
  const old = await warehouse.query<{ partition: string }>(
    `SELECT DISTINCT partition FROM system.parts
     WHERE database = currentDatabase() AND table = {table:String} AND active AND toUInt64OrZero(partition) < {refresh:UInt64}`,
    { table, refresh },
  );
  if (old.length > 0)
    await warehouse.command(
      `ALTER TABLE ${table} ${old.map(({ partition }) => `DROP PARTITION ${partition}`).join(', ')}`,
    );
}

export const ROLLUP_TABLES = Object.keys(ROLLUPS).map((rollup) => `${rollup}_rollup`);

/** Refreshes the rollups and drops all their earlier copies, which may hold what has since been erased. */
export async function renewRollups(warehouse: Warehouse): Promise<void> {
  await refreshRollups(warehouse);
  for (const { rollup, refresh } of await latestRefreshes(warehouse))
    await dropBefore(warehouse, `${rollup}_rollup`, refresh);
}
