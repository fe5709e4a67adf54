import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { bundledPath } from '@coursepulse/core';
import { FORGOTTEN, WITHDRAWN_TOPICS } from '@coursepulse/events';
import { activate } from '@coursepulse/pipeline';
import { Warehouse } from '@coursepulse/warehouse';
import { Rig } from './faults/rig.js';
import { differences, readViews } from './faults/views.js';
import { WORKERS } from './faults/workers.js';
import { cli, jsonLines, ok } from './support/cli.js';
import { until } from './support/scratch.js';
import { tablesOf } from './support/store.js';

const rig = new Rig(5, 8);
const SIZES = { texts: 12, attempts: 150 };
let warehouse;

const command = (...args) => ok(args, { env: rig.env });
const raw = (topic, ...values) => rig.transport.publish(values.map((value) => ({ topic, key: 'k', value })));
const letters = async (...args) => jsonLines(await command('dead-letters', '--json', ...args));

beforeAll(async () => {
  await rig.start();
  warehouse = await Warehouse.open({ url: rig.env.CLICKHOUSE_URL });
  await rig.feed(SIZES);
  await rig.drained();
});
afterAll(async () => {
  await warehouse?.close();
  await rig.close();
});

test('running workers take up a model and its rollback, and history is relabelled through them', async () => {
  const topicModels = () =>
    warehouse.query("SELECT DISTINCT splitByChar('-', topic_model)[1] AS name FROM review_sentences");
  const generation = async () =>
    (await rig.worker('topic-classifier').metrics())('coursepulse_model_generation')[0];
  const [bundled, before] = [await topicModels(), await generation()];

  await activate(warehouse, 'topic', readFileSync(bundledPath('test/fixtures/topic-1.safetensors')));
  expect(await command('relabel')).toMatch(/^Sent to the workers: \d+ reviews\n$/);
  await rig.drained();
  expect(await topicModels()).toEqual([{ name: 'topic' }]);
  const active = await generation();
  expect(active).toBeGreaterThan(before);

  // As a newer release might write it. The worker keeps what it has, and does not claim the new generation.
  await activate(warehouse, 'topic', Buffer.from('a format from the future'));
  await until(() =>
    rig.worker('topic-classifier').logs.some(({ msg }) => msg.includes('Keeping the models in use')),
  );
  expect(await generation()).toBe(active);

  for (let i = 0; i < 2; i++) await command('models', 'rollback', 'topic');
  await command('relabel');
  await rig.drained();
  expect(await topicModels()).toEqual(bundled);
  expect(await command('relabel', '--dry-run')).toContain('No record is behind');
});

test('a dead letter is replayed whole once its cause is mended, and only takes effect once', async () => {
  const limit = (value) =>
    rig.admin((admin) =>
      admin.alterConfigs({
        resources: [{ type: 2, name: 'text.clean', configEntries: [{ name: 'max.message.bytes', value }] }],
      }),
    );
  await limit('4000');
  const text = `Write to ann@example.org. ${'A long tweet about online classes. '.repeat(150)}`.trim();
  await raw('raw.tweets', { text: 'Passed over.' }, { text, course_id: 'replayed' }, { tweet_id: 'no text' });
  await rig.drained();
  const filter = ['--worker', 'preprocessor', '--topic', 'raw.tweets'];
  expect(await command('dead-letters', ...filter)).toMatch(
    /1 +preprocessor +raw.tweets +.*too large for text.clean/,
  );

  await limit('1000000');
  expect(await command('dead-letters', 'replay', ...filter)).toBe('chosen 2 = replayed 2 + left 0\n');
  await rig.drained();
  expect(await letters(...filter)).toMatchObject([{ reason: 'text is missing' }]);
  await command('dead-letters', 'replay', '--replayed', '--reason', 'TOO LARGE');
  await rig.drained();
  expect(
    await warehouse.query("SELECT length(text) > 5000 AS whole FROM tweets WHERE course_id = 'replayed'"),
  ).toEqual([{ whole: 1 }]);

  writeFileSync(join(rig.folder, 'bad.csv'), 'text,rating\nFine,3\nBad,9\n');
  await command('produce', '--reviews', join(rig.folder, 'bad.csv'));
  await rig.drained();
  expect(await cli(['dead-letters', 'replay', '--worker', 'importer'], { env: rig.env })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('mend the file'),
  });
});

test('subscribers are told of a forgotten person, also of records that were still on their way', async () => {
  const theirs = (n) =>
    Promise.all([
      raw('raw.reviews', { review_id: `z${n}`, author_id: 'zed7', text: 'A zebra course.' }),
      raw('raw.posts', {
        post_id: `z${n}`,
        author_id: 'zed7',
        text: 'Where is the zebra quiz? Please help!',
      }),
      raw('raw.attempts', { attempt_id: `z${n}`, learner_id: 'zed7', exercise_id: 'zebra', correct: 1 }),
    ]);
  await theirs(1);
  await rig.drained();
  await rig.worker('clickhouse-sink').stop();
  await theirs(2);
  await rig.drained(WORKERS.slice(0, -1));

  expect(await command('forget', 'zed7')).toContain('Erased 1 review, 0 tweets, 1 post, 1 attempt');
  await rig.launch('clickhouse-sink').ready();
  await theirs(1);
  await theirs(3);
  // The second time for the withdrawals that the sink itself sent.
  await rig.drained();
  await rig.drained();
  expect(JSON.stringify(await tablesOf(warehouse))).not.toMatch(/zebra|zed7/);

  const ends = await rig.admin((admin) =>
    Promise.all(WITHDRAWN_TOPICS.map((topic) => admin.fetchTopicOffsets(topic))),
  );
  const total = ends.flat().reduce((sum, { high }) => sum + Number(high), 0);
  const seen = jsonLines(
    await command('tail', ...WITHDRAWN_TOPICS, '--from-beginning', '--limit', `${total}`),
  );
  const ids = (records) => new Set(records.map(({ envelope }) => envelope.id));
  const published = ids(seen.filter((record) => JSON.stringify(record).includes('zebra')));
  expect(published.size).toBe(6);
  expect(
    ids(seen.filter(({ envelope }) => envelope.deleted && envelope.version.revision === FORGOTTEN.revision)),
  ).toEqual(published);
});

test('after ClickHouse is lost, a backup and the topics give back all that came since', async () => {
  const backup = join(rig.folder, 'backup');
  expect(await command('backup', backup)).toContain("with the workers' offsets");
  await rig.feed(SIZES);
  await rig.drained();
  const before = await readViews({ url: rig.env.CLICKHOUSE_URL });
  expect(await cli(['restore', backup], { env: rig.env })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('Stop them all first'),
  });

  await Promise.all(WORKERS.map((name) => rig.worker(name).stop()));
  await rig.warehouse.stop('SIGKILL');
  rmSync(join(rig.folder, 'served'), { recursive: true });
  await rig.startWarehouse();
  expect(await command('restore', backup)).toMatch(/will read \d{3,} messages again/);
  await Promise.all(WORKERS.map((name) => rig.launch(name).ready()));
  await rig.drained();
  expect(differences(before, await readViews({ url: rig.env.CLICKHOUSE_URL }))).toEqual([]);
});
