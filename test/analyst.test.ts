import { readFileSync } from 'node:fs';
import { bundledPath } from '@coursepulse/core';
import { EXPORTABLE, migrate, refreshRollups, Warehouse } from '@coursepulse/warehouse';
import { cli, jsonLines, ok, query, SAMPLE_ARGS } from './support/cli.js';
import { scratch } from './support/scratch.js';

const { file, path } = scratch();
const [data, edited] = [path(), path()];
const env = { COURSEPULSE_PSEUDONYM_KEY: 'one key for both stores' };
const named = [0, 1, 2, 3, 4, 5].flatMap((i) =>
  ['a', 'b']
    .slice(Number(i === 5))
    .map((course) => `n${i}${course},${course},l${i},${i % 2 ? 'I loved it.' : 'The quizzes are awful.'}\n`),
);
const reviews = (text) => [
  '--reviews',
  file(`review_id,course_id,author_id,text\n${named.join('')}e,a,,${text}\n`),
];
const attempts = (correct) => [
  '--attempts',
  file(`attempt_id,learner_id,course_id,exercise_id,correct\n1,l,a,e1,${correct}\n2,l,a,e2,1\n`),
];
const final = [...reviews('=1+1 is a great course'), ...attempts(1)];

async function opened(folder, work) {
  const warehouse = await Warehouse.open({ folder });
  return work(warehouse).finally(() => warehouse.close());
}

async function contents(warehouse) {
  await warehouse.command('TRUNCATE TABLE refreshes');
  await refreshRollups(warehouse);
  const all = {};
  for (const view of EXPORTABLE)
    all[view] = (await warehouse.query(`SELECT * EXCEPT as_of FROM ${view}`))
      .map((row) => JSON.stringify(row))
      .sort();
  return all;
}

beforeAll(async () => {
  await ok(['train', 'tracing', bundledPath('samples/attempts.csv'), '--data', data], { env });
  await ok(['run', ...SAMPLE_ARGS, ...final, '--data', data], { env });
});

test('on the sample, the planted decline is flagged, and nothing else', async () => {
  expect(await query(data, 'SELECT course_id, topic, since FROM topic_trends WHERE flagged')).toEqual([
    { course_id: 'sql-foundations', topic: 'assessment', since: '2026-02-16' },
  ]);
  expect(
    await query(data, 'SELECT course_id FROM course_health ORDER BY confusion_share DESC LIMIT 1'),
  ).toEqual([{ course_id: 'sql-foundations' }]);
  const [advice] = jsonLines(await ok(['advise', '--course', 'sql-foundations', '--json', '--data', data]));
  expect(advice).toMatchObject({
    rank: 1,
    topic: 'assessment',
    sentences: expect.arrayContaining([expect.stringContaining('quiz')]),
  });
  const [january, , march] = jsonLines(
    await ok(['score', '--course', 'sql-foundations', '--period', 'month', '--json', '--data', data]),
  );
  expect(march.score).toBeLessThan(january.score - 10);
});

test('every view is the same after edits and a replay that are not merged, and after merges', async () => {
  const tables = await opened(edited, async (warehouse) => {
    await migrate(warehouse);
    const names = (
      await warehouse.query(
        "SELECT name FROM system.tables WHERE database = 'default' AND endsWith(name, '_rows')",
      )
    ).map(({ name }) => name);
    // Unlike SYSTEM STOP MERGES, this outlasts the process.
    for (const name of names)
      await warehouse.command(
        `ALTER TABLE ${name} MODIFY SETTING max_bytes_to_merge_at_max_space_in_pool = 1`,
      );
    return names;
  });
  await ok(['train', 'tracing', bundledPath('samples/attempts.csv'), '--data', edited], { env });
  await ok(
    [
      'run',
      ...SAMPLE_ARGS,
      ...reviews('The audio is bad. So are the slides.'),
      ...attempts(0),
      '--data',
      edited,
    ],
    { env },
  );
  await ok(['run', ...final, '--data', edited], { env });
  const expected = await opened(data, contents);
  expect(Object.keys(expected).filter((view) => expected[view].length === 0)).toEqual([
    'dead_letters',
    'courses',
  ]);
  await opened(edited, async (warehouse) => {
    for (const name of tables) await warehouse.command(`INSERT INTO ${name} SELECT * FROM ${name}`);
    const count = async () => (await warehouse.query('SELECT count() AS rows FROM review_rows'))[0].rows;
    expect(await count()).toBeGreaterThan(2 * expected.reviews.length);
    expect(await contents(warehouse)).toEqual(expected);
    for (const name of tables) await warehouse.command(`OPTIMIZE TABLE ${name} FINAL`);
    expect(await count()).toBe(expected.reviews.length);
    expect(await contents(warehouse)).toEqual(expected);
  });
});

test('every query of the cookbook gives rows', async () => {
  const queries = [
    ...readFileSync(bundledPath('docs/cookbook.md'), 'utf8').matchAll(/```sql\n(.+?)```/gs),
  ].map(([, sql]) => sql);
  expect(queries.length).toBeGreaterThanOrEqual(12);
  await opened(data, async (warehouse) => {
    for (const sql of queries) expect([sql, (await warehouse.query(sql)).length > 0]).toEqual([sql, true]);
  });
});

test('a formula stays text in CSV, and is unchanged in Parquet', async () => {
  const [csv, parquet] = [path('out.csv'), path('out.parquet')];
  for (const out of [csv, parquet])
    await ok(['export', 'reviews', '--course', 'a', '--out', out, '--data', data]);
  expect(readFileSync(csv, 'utf8')).toMatch(/^\uFEFF"review_id",.*,"'=1\+1 is a great course",/s);
  expect(await query(data, `SELECT count() AS rows, min(text) AS text FROM file('${parquet}')`)).toEqual([
    { rows: 6, text: '=1+1 is a great course' },
  ]);
});

test('the weights that ship are those of the matrix that ships, and a matrix saved by a spreadsheet is read', async () => {
  const weights = async (...args) =>
    JSON.parse(await ok(['weights', ...args, '--json', '--data', edited])).weights;
  const shipped = Object.entries(await weights()).map(([name, weight]) => [name, expect.closeTo(weight, 5)]);
  expect(await weights(bundledPath('models/course-criteria.csv'))).toEqual(Object.fromEntries(shipped));
  expect(
    await weights(
      file(
        '\uFEFFOur view;;\r\n\r\n;Instructor;Learning Progress\r\nInstructor;1;0,25\r\nLearning Progress;;1\r\n',
      ),
    ),
  ).toEqual({
    instructor: expect.closeTo(0.2),
    learning_progress: expect.closeTo(0.8),
  });
});

test.each([
  [['weights', file(',fun,instructor\nfun,1,2\ninstructor,,1\n')], 'fun is not a criterion'],
  [['catalogue', file('course_id,aliases\na,x|y\nb,y\n')], 'At line 3: y already names the course of line 2'],
  [['report', '--course', 'nothing'], 'There is no data for the course nothing'],
  [['export', 'pseudonym_keys', '--out', path('keys.csv')], 'There is no view pseudonym_keys'],
])('%j is refused', async (args, message) => {
  expect(await cli([...args, '--data', data])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(message),
  });
});
