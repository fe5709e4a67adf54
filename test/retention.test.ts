import { inStore, ok, query } from './support/cli.js';
import { scratch } from './support/scratch.js';
import { tablesOf } from './support/store.js';

const { file, path } = scratch();
const data = path();
const ago = (days) => new Date(Date.now() - days * 86_400_000).toISOString();
const attempts = (...rows) => [
  '--attempts',
  file(
    `learner_id,exercise_id,correct,attempted_at\n${rows.map(([id, days]) => `${id},e1,1,${ago(days)}\n`).join('')}`,
  ),
];

/** As if all that is stored had been stored so many days earlier. */
const pass = (days) =>
  inStore(data, async (warehouse) => {
    for (const { table } of await warehouse.query(
      "SELECT table FROM system.columns WHERE name = 'stored_at' AND database = currentDatabase()",
    ))
      await warehouse.command(
        `ALTER TABLE ${table} UPDATE stored_at = stored_at - INTERVAL ${days} DAY WHERE true SETTINGS mutations_sync = 1`,
      );
    await warehouse.command('TRUNCATE TABLE expiries');
  });
const left = async () =>
  JSON.parse(
    await ok([
      'sql',
      `SELECT (SELECT arraySort(groupArray(review_id)) FROM reviews) AS reviews, (SELECT arraySort(groupArray(learner_id)) FROM attempts) AS attempts,
         (SELECT count() FROM forum_triage) AS triage, (SELECT count() FROM dead_letters) AS letters`,
      ...['--format', 'JSONEachRow', '--data', data],
    ]),
  );

test('dead letters expire by default, records only when asked, and a learner only as a whole', async () => {
  await ok([
    'run',
    ...[
      '--reviews',
      file(
        `review_id,text,rating,created_at\nold,A zebra course.,3,${ago(400)}\nnew,Fine.,3,${ago(1)}\nundated,Good.,3,\nbad,Bad,9,\n`,
      ),
    ],
    ...['--posts', file(`text,created_at\nWhere is the zebra quiz? Please help!,${ago(400)}\n`)],
    ...attempts(['zebra', 402], ['zebra', 401], ['stays', 400], ['stays', 1]),
    ...['--data', data],
  ]);
  const all = {
    reviews: ['new', 'old', 'undated'],
    attempts: ['stays', 'stays', 'zebra', 'zebra'],
    triage: 1,
    letters: 1,
  };
  await pass(29);
  expect(await left()).toEqual(all);
  await pass(2);
  expect(await left()).toEqual({ ...all, letters: 0 });

  await ok(['migrate', '--data', data], { env: { COURSEPULSE_RETENTION_DAYS: '365' } });
  await ok(['migrate', '--data', data]);
  expect(await left()).toEqual({
    reviews: ['new', 'undated'],
    attempts: ['stays', 'stays'],
    triage: 0,
    letters: 0,
  });
  expect(JSON.stringify(await inStore(data, tablesOf))).not.toContain('zebra');
});

test('a learner who returns starts afresh, at a version above the expired ones', async () => {
  await ok(['run', ...attempts(['zebra', 0]), '--data', data]);
  expect(
    await query(
      data,
      "SELECT position, trace > 2 AS later FROM attempt_rows FINAL WHERE learner_id = 'zebra'",
    ),
  ).toEqual([{ position: 1, later: 1 }]);
  await pass(400);
  expect(await left()).toEqual({ reviews: [], attempts: [], triage: 0, letters: 0 });
});
