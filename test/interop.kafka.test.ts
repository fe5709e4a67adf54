import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import getPort from 'get-port';
import { bundledPath, readSettings } from '@coursepulse/core';
import { FLOW, withdrawal, WORKER_NAMES } from '@coursepulse/events';
import { KafkaTransport } from '@coursepulse/stream/kafka';
import { withAdmin } from '../packages/stream/src/kafka/admin.js';
import { createClient } from '../packages/stream/src/kafka/client.js';
import { jsonLines, ok } from './support/cli.js';
import { mockRegistry } from './support/mock-registry.js';
import { programs } from './support/program.js';
import { librdkafka, python } from './support/python.js';
import { scratch } from './support/scratch.js';

const { path } = scratch();
const launch = programs();
const { KAFKA_BROKERS, TEST_SCHEMA_REGISTRY_URL } = process.env;
const registry = TEST_SCHEMA_REGISTRY_URL ?? (await mockRegistry()).url;
const prefix = `test-${randomUUID()}.`;
const port = await getPort();
const env = {
  KAFKA_BROKERS,
  KAFKA_TOPIC_PREFIX: prefix,
  KAFKA_PARTITIONS: '1',
  CLICKHOUSE_URL: `http://127.0.0.1:${port}`,
  COURSEPULSE_THREADS: '1',
};
const kafka = createClient(readSettings(env));
const STREAMS = FLOW['clickhouse-sink'].reads.filter((topic) => topic.startsWith('labeled.'));
const LABELLERS = WORKER_NAMES.filter((name) => name !== 'clickhouse-sink');
let workers, subscribers;

const coursepulse = (args, more) =>
  launch(process.execPath, [bundledPath('apps/cli/bin/coursepulse.js'), ...args], {
    env: { ...env, ...more },
  });
const send = (topic, ...records) =>
  librdkafka('plain', KAFKA_BROKERS, prefix + topic, ...records.map((record) => JSON.stringify(record)));

/** Waits until both examples have printed a change that `test` holds for. They must agree in every field. */
async function changesUpTo(topic, test) {
  const changesOf = ({ stdout }) =>
    jsonLines(stdout.slice(0, stdout.lastIndexOf('\n') + 1)).filter(
      (change) => change.topic === prefix + topic,
    );
  for (const subscriber of subscribers) await subscriber.until((self) => changesOf(self).some(test));
  const [inPython, inTypeScript] = subscribers
    .map(changesOf)
    .map((changes) => changes.slice(0, changes.findIndex(test) + 1));
  expect(inTypeScript).toEqual(inPython);
  return inPython;
}
const named = (field, value) => (change) => change.record?.[field] === value;

/** The first byte of each message. */
async function framings(topic, count) {
  const bytes = [];
  const stop = new AbortController();
  const handle = ({ deliveries }) => {
    if (bytes.push(...deliveries.map((each) => each.bytes[0])) >= count) stop.abort();
  };
  const transport = new KafkaTransport(readSettings({ ...env, SCHEMA_REGISTRY_URL: registry }));
  await transport.tail([topic], true, async (batch) => handle(batch), stop.signal);
  return bytes;
}

beforeAll(async () => {
  await coursepulse(['warehouse', '--data', path(), '--port', `${port}`]).until(({ stdout }) => stdout);
  await ok(['migrate'], { env });
  workers = LABELLERS.map((name) => coursepulse(['worker', name]));

  const args = [bundledPath('schemas/released'), ...STREAMS.map((topic) => prefix + topic)];
  const options = { env: { KAFKA_BROKERS, SCHEMA_REGISTRY_URL: registry } };
  subscribers = [
    launch(python(), [bundledPath('examples/python/subscribe.py'), ...args], options),
    launch(process.execPath, ['--import', 'tsx', 'examples/typescript/subscribe.ts', ...args], {
      ...options,
      cwd: bundledPath(),
    }),
  ];
});
afterAll(() =>
  withAdmin(kafka, async (admin) =>
    admin.deleteTopics({ topics: (await admin.listTopics()).filter((topic) => topic.startsWith(prefix)) }),
  ),
);

test('the TypeScript example imports nothing of ours', () => {
  const imported = readFileSync(bundledPath('examples/typescript/subscribe.ts'), 'utf8').match(
    /(?<= from ')[^']+/g,
  );
  expect(imported.filter((name) => !name.startsWith('node:'))).toEqual(['avsc', 'kafkajs']);
});

test("librdkafka's committed records are labelled in every codec, and none that it aborted", async () => {
  await librdkafka('transactions', KAFKA_BROKERS, `${prefix}raw.reviews`);
  await send('raw.reviews', { review_id: 'last', text: 'The professor is wonderful.' });
  const changes = await changesUpTo('labeled.reviews', named('review_id', 'last'));
  const committed = ['gzip', 'snappy', 'lz4', 'zstd'].flatMap((codec, own) =>
    [0, 1, 2, 3].flatMap((turn) =>
      turn === own ? [] : [0, 1].map((n) => `committed-${codec}-${turn}-${n}`),
    ),
  );
  expect(changes.map(({ record }) => record.review_id).sort()).toEqual([...committed, 'last'].sort());
  expect(changes.at(-1).record.sentences).toMatchObject([{ topic: 'instructor', sentiment: 'positive' }]);
});

test('the examples read posts and attempts', async () => {
  await send('raw.posts', {
    post_id: 'p1',
    text: 'When is it due? 😀',
    created_at: '2026-01-05T09:30:00.123Z',
  });
  await send('raw.attempts', { learner_id: 'l1', exercise_id: 'e1', correct: true });
  expect(await changesUpTo('labeled.posts', named('post_id', 'p1'))).toMatchObject([
    { record: { text: 'When is it due? 😀', created_at: 1767605400123 } },
  ]);
  expect(await changesUpTo('labeled.attempts', named('exercise_id', 'e1'))).toMatchObject([
    { record: { correct: 1, predicted: expect.any(Number) } },
  ]);
});

test('the examples follow edits, deletions and forgetting, and no replay undoes them', async () => {
  const tweet = (tweet_id, text, more) => ({ tweet_id, author_id: `by-${tweet_id}`, text, ...more });
  const [first, second] = [tweet('1', 'Good course'), tweet('2', 'Dull course')];
  for (const batch of [
    [first, first, second],
    [tweet('1', 'Great course')],
    [tweet('1', '', { deleted: true })],
  ])
    await send('raw.tweets', ...batch);
  const before = await changesUpTo('labeled.tweets', ({ change }) => change === 'drop');

  const { record } = before.find(named('tweet_id', '2'));
  const { envelope } = record;
  const transport = new KafkaTransport(readSettings(env));
  const notice = withdrawal('labeled.tweets', record);
  await transport.publish([{ topic: 'labeled.tweets', key: envelope.id, value: notice }]);
  await transport.close();
  await send('raw.tweets', first, second, tweet('3', 'The end'));

  const changes = await changesUpTo('labeled.tweets', named('tweet_id', '3'));
  expect(changes.map(({ change, record: kept, subject }) => [change, kept?.text ?? subject])).toEqual([
    ['keep', 'Good course'],
    ['keep', 'Dull course'],
    ['keep', 'Great course'],
    ['drop', undefined],
    ['forget', envelope.subject],
    ['keep', 'The end'],
  ]);
});

test(`with a ${TEST_SCHEMA_REGISTRY_URL ? 'real' : 'mock'} registry, the Confluent wire format goes in and out`, async () => {
  await Promise.all(workers.map(({ stop }) => stop()));
  workers = LABELLERS.map((name) => coursepulse(['worker', name], { SCHEMA_REGISTRY_URL: registry }));
  await librdkafka(
    'avro',
    KAFKA_BROKERS,
    `${prefix}raw.tweets`,
    registry,
    '{"tweet_id": 1293847561029384757, "text": "Loving it"}',
  );
  await send('raw.reviews', { review_id: 'r2', text: 'The quizzes are unfair.' });
  await send('raw.posts', { post_id: 'p2', text: 'I am lost.' });
  await send('raw.attempts', { learner_id: 'l1', exercise_id: 'e2', correct: false });

  const last = async (...args) => (await changesUpTo(args[0], named(...args.slice(1)))).at(-1).record;
  expect(await last('labeled.tweets', 'tweet_id', '1293847561029384757')).toMatchObject({
    text: 'Loving it',
  });
  expect(await last('labeled.reviews', 'review_id', 'r2')).toMatchObject({ sentiment: 'negative' });
  expect(await last('labeled.posts', 'post_id', 'p2')).toMatchObject({ text: 'I am lost.' });
  expect(await last('labeled.attempts', 'exercise_id', 'e2')).toMatchObject({ correct: 0 });
  expect(await framings('labeled.posts', 2)).toEqual([0xc3, 0x00]);
});
