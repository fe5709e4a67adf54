import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Codec } from '@coursepulse/events';
import { activate } from '@coursepulse/pipeline';
import { deadLetter } from '@coursepulse/stream';
import { lettersNaming, storeRecords } from '@coursepulse/warehouse';
import { cli, inStore, ok, query } from './support/cli.js';
import { attempt } from './support/records.js';
import { scratch } from './support/scratch.js';
import { tablesOf } from './support/store.js';
import { untrainedDkt } from './support/tracing.js';

const { file, path } = scratch();
const data = path();
const at = ['--data', data];

// All that the person wrote has "zebra" in it, and their id is zed7.
const inputs = [
  ...[
    '--reviews',
    file(
      'review_id,author_id,text,rating\nr1,zed7,The zebra videos were dull.,2\nr2,bea,Clear lectures.,5\nr3,zed7,A zebra rating,9\nr4,zed77,Another bad rating,9\nr5,Zed@Example.org,The zebra quiz was fair.,4\n',
    ),
  ],
  ...[
    '--tweets',
    file('tweet_id,author_id,text\nt1,zed7,My zebra course is great\nt2,bea,Online classes work well\n'),
  ],
  ...[
    '--attempts',
    file(
      `learner_id,exercise_id,correct\n${['zed7', 'bea'].flatMap((id) => [1, 0, 1].map((right, i) => `${id},e${i},${right}\n`)).join('')}`,
    ),
  ],
  ...[
    '--posts',
    file(`post_id,thread_id,author_id,author_role,created_at,text
p1,p1,bea,,2026-01-05T09:00:00Z,How do I submit the final assignment? I cannot find the button.
p2,p1,zed7,staff,2026-01-05T10:00:00Z,"Open the zebra tab on the course page and press Submit, then wait for the confirmation message."
`),
  ],
];
const asked = [
  '--posts',
  file(
    'post_id,author_id,created_at,text\np3,cal,2026-01-06T09:00:00Z,How do I submit the final assignment? I cannot find the submit button.\n',
  ),
];

const everything = async () => JSON.stringify(await inStore(data, tablesOf));
const others = () =>
  query(
    data,
    `SELECT toJSONString(tuple(*)) FROM reviews WHERE author_id = 'bea' UNION ALL SELECT toJSONString(tuple(*)) FROM attempts WHERE learner_id = 'bea'
    UNION ALL SELECT toJSONString(tuple(*)) FROM recommendations WHERE learner_id = 'bea'`,
  ).then((rows) => rows.map(Object.values).flat().sort());

beforeAll(async () => {
  await inStore(data, (warehouse) =>
    activate(warehouse, 'tracing', untrainedDkt(['e0', 'e1', 'e2', 'e3'], '')),
  );
  await ok(['run', ...inputs, ...at]);
  await ok(['knowledge', ...at]);
  await ok(['run', ...asked, ...at]);
});

test('a dry run counts, and changes nothing', async () => {
  const before = await everything();
  expect(await ok(['forget', 'zed7', '--dry-run', ...at])).toBe(
    'Would erase 1 review, 1 tweet, 1 post, 3 attempts and the payload of 1 dead letter.\n',
  );
  expect(await everything()).toBe(before);
});

test('a person leaves every table, the drafts of others and the disk, and other people stay', async () => {
  const draft = "SELECT reply FROM forum_interventions WHERE post_id = 'p3'";
  expect(await query(data, draft)).toEqual([{ reply: expect.stringContaining('zebra') }]);
  const before = await others();

  const { stdout, stderr } = await cli([
    'forget',
    'zed7',
    'nobody',
    '--file',
    file('\ufeffzed@example.org\r\n\r\n'),
    ...at,
  ]);
  expect(stdout).toBe('Erased 2 reviews, 1 tweet, 1 post, 3 attempts and the payload of 1 dead letter.\n');
  expect(stderr).toContain('No record was ever stored under nobody.');
  expect(stderr).toContain('1 post of others got a new draft');

  // Looked at before the store is opened again, which would clean up by itself.
  const files = readdirSync(data, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const parts = files.filter(({ name }) => name === 'checksums.txt').map(({ parentPath }) => parentPath);
  const personal = parts.filter((part) =>
    readFileSync(join(part, 'columns.txt'), 'utf8').match(/`(subject|learner_id|text|payload)`/),
  );
  const ranges = personal
    .map((part) => /^(.*)_(\d+)_(\d+)_\d+(?:_\d+)?$/.exec(part))
    .map(([, table, from, to]) => ({ table, from: +from, to: +to }));
  const replaced = ranges.filter((a) =>
    ranges.some((b) => a !== b && a.table === b.table && b.from <= a.from && a.to <= b.to),
  );
  expect(ranges.length).toBeGreaterThan(5);
  expect(replaced).toEqual([]);
  expect(
    files.filter(({ parentPath, name }) =>
      /zebra|zed7\b/.test(readFileSync(join(parentPath, name), 'latin1')),
    ),
  ).toEqual([]);

  expect(await everything()).not.toMatch(/zebra|zed7\b/);
  expect(await everything()).toContain('Another bad rating');
  expect(await query(data, draft)).toEqual([{ reply: '' }]);
  expect(await others()).toEqual(before);
  expect(await query(data, 'SELECT reviews, learners FROM course_health')).toEqual([
    { reviews: 1, learners: 1 },
  ]);
});

test('neither a replay nor a new record brings them back', async () => {
  const more = file('author_id,text\nzed7,One more zebra.\n');
  const { stdout, stderr } = await cli(['run', ...inputs, '--tweets', more, ...at]);
  expect(stdout).toContain('skipped 8');
  expect(stderr).toContain('the person has been forgotten');
  expect(await everything()).not.toMatch(/zebra|zed7\b/);
});

test('the list can be applied to another store with the same key', async () => {
  const env = { COURSEPULSE_PSEUDONYM_KEY: 'one key for two stores' };
  const [first, second] = [path(), path()];
  const attempts = file(
    'org_id,learner_id,exercise_id,correct\nuni,ann@example.org,e1,1\nuni,Ada Okafor,e1,0\nuni,7,e1,0\nschool,7,e1,1\n',
  );
  for (const store of [first, second]) await ok(['run', '--attempts', attempts, '--data', store], { env });

  const unsure = await cli(['forget', '7', '--data', first], { env });
  expect(unsure).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('school and to uni. Say whose they are with --org'),
  });
  await ok(['forget', '7', 'Ada Okafor', 'ann@example.org', '--org', 'uni', '--data', first], { env });
  const list = await ok(['forget', '--list', '--data', first], { env });
  await ok(['forget', '--file', '-', '--data', second], { env, input: list });
  for (const store of [first, second])
    expect(await query(store, 'SELECT org_id FROM attempts')).toEqual([{ org_id: 'school' }]);
});

test('a dead letter of an internal record is found by the subject in its Avro', () =>
  inStore(path(), async (warehouse) => {
    const encode = await new Codec().encoder('attempts.clean');
    const records = Array.from({ length: 300 }, (_, i) =>
      attempt(i, { learner: `learner.${i}`, revision: i }),
    );
    const letters = records.map(
      (record) =>
        deadLetter('knowledge-tracer', {
          of: { topic: 'attempts.clean', position: 'p', bytes: encode(record), value: record },
          reason: 'r',
        }).value,
    );
    await storeRecords(warehouse, 'dead-letters', letters);
    const found = await lettersNaming(
      warehouse,
      records.slice(1).map(({ envelope }) => envelope.subject),
    );
    expect(found.sort()).toEqual(
      letters
        .slice(1)
        .map(({ payload_digest }) => payload_digest)
        .sort(),
    );
  }));

test('a mistyped store is refused', async () => {
  expect(await cli(['forget', 'zed7', '--data', path()])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('There is no store'),
  });
});
