import { randomUUID } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import { readSettings } from '@coursepulse/core';
import { until } from '../../../../test/support/scratch.js';
import { collect, raw, transportContract } from '../../../../test/support/transport-contract.js';
import { withAdmin } from './admin.js';
import { createClient } from './client.js';
import { KafkaTransport } from './transport.js';

const SESSION_MS = 6000;
const { KAFKA_BROKERS } = process.env;
const kafka = createClient(readSettings({ KAFKA_BROKERS }));
const connections = [];
let prefix;

function transportFor(partitions) {
  const env = {
    KAFKA_BROKERS,
    KAFKA_TOPIC_PREFIX: prefix,
    KAFKA_PARTITIONS: `${partitions}`,
    KAFKA_SESSION_TIMEOUT_MS: `${SESSION_MS}`,
  };
  const transport = new KafkaTransport(readSettings(env));
  connections.push(() => transport.close());
  return transport;
}

async function open(partitions = 2) {
  const transport = transportFor(partitions);
  await transport.createTopics();
  return transport;
}

async function foreignProducer(options) {
  const producer = kafka.producer(options);
  await producer.connect();
  connections.push(() => producer.disconnect());
  return producer;
}

const send = (sender, ...messages) => sender.send({ topic: `${prefix}raw.posts`, messages });
const numbered = (n, key) => ({ key, value: JSON.stringify({ n }) });

async function firstNumbers(transport, count) {
  const worker = collect(transport, 'raw.posts');
  await until(() => worker.seen.length >= count);
  await worker.stop();
  return worker.seen.map(({ n }) => Number(n));
}

beforeEach(() => (prefix = `test-${randomUUID()}.`));
afterEach(async () => {
  await Promise.all(connections.splice(0).map((close) => close()));
  await withAdmin(kafka, async (admin) =>
    admin.deleteTopics({ topics: (await admin.listTopics()).filter((topic) => topic.startsWith(prefix)) }),
  );
});

transportContract(open);

test('a new group starts at the beginning, and resumes at the batch that failed', async () => {
  const transport = await open(1);
  await transport.publish(Array.from({ length: 10 }, (_, n) => raw(n)));
  const failing = collect(transport, 'raw.posts', ([{ value }]) =>
    value.n === '0' ? { outputs: [] } : Promise.reject(new Error('a bug')),
  );
  await expect(failing.done).rejects.toThrow('a bug');
  expect(await firstNumbers(transport, 6)).toEqual([4, 5, 6, 7, 8, 9]);
});

test('offsets stay put if the outputs cannot be published', async () => {
  const transport = await open(1);
  await transport.publish([raw(1)]);
  const tooBig = { topic: 'raw.tweets', key: 'k', value: 'x'.repeat(2_000_000) };
  await expect(collect(transport, 'raw.posts', () => ({ outputs: [tooBig] })).done).rejects.toThrow(
    'Kafka refused',
  );
  expect(await firstNumbers(transport, 1)).toEqual([1]);
});

test('a batch that outlasts the session keeps its partition; a second member resets the first', async () => {
  const transport = await open(1);
  await transport.publish([raw(1)]);
  let resets = 0;
  const slowOnce = async () => (
    resets === 1 && first.seen.length === 0 && (await setTimeout(SESSION_MS + 2000)),
    { outputs: [] }
  );
  const first = collect(transport, 'raw.posts', slowOnce, { reset: () => resets++ });
  await until(() => first.seen.length === 1);
  await transport.publish([raw(2)]);
  await until(() => first.seen.length === 2);
  expect([first.seen, resets]).toEqual([[{ n: '1' }, { n: '2' }], 1]);

  const second = collect(transport, 'raw.posts');
  const members = () =>
    withAdmin(
      kafka,
      async (admin) => (await admin.describeGroups([`${prefix}coursepulse.test-raw.posts`])).groups[0],
    );
  await until(async () => members().then((group) => group.members.length === 2 && group.state === 'Stable'));
  await second.stop();
  await transport.publish([raw(3)]);
  await until(() => first.seen.length === 3);
  await first.stop();
  expect(resets).toBeGreaterThan(1);
});

test('sends more than one message limit of records under a single key', async () => {
  const transport = await open(1);
  await transport.publish(
    Array.from({ length: 8 }, (_, n) => ({ ...raw(n, 'k'), value: { n, text: 'x'.repeat(400_000) } })),
  );
  expect(await firstNumbers(transport, 8)).toEqual([0, 1, 2, 3, 4, 5, 6, 7]);
});

test.each(['gzip', 'snappy', 'lz4', 'zstd'])(
  "reads batches that Kafka's Java code compressed with %s",
  async (codec) => {
    const topics = [
      {
        topic: `${prefix}raw.posts`,
        numPartitions: 1,
        configEntries: [{ name: 'compression.type', value: codec }],
      },
    ];
    await withAdmin(kafka, (admin) => admin.createTopics({ topics, waitForLeaders: false }));
    const transport = await open(1);
    await transport.publish(
      [1, 2, 3].map((n) => ({ ...raw(n), value: { n, text: 'several blocks '.repeat(10_000) } })),
    );
    expect(await firstNumbers(transport, 3)).toEqual([1, 2, 3]);
  },
);

test('never delivers an aborted record, when producers interleave or a key looks like an abort marker', async () => {
  const transport = await open(1);
  const begin = async (name) =>
    (
      await foreignProducer({ transactionalId: prefix + name, idempotent: true, maxInFlightRequests: 1 })
    ).transaction();
  const [a, b, c] = [await begin('a'), await begin('b'), await begin('c')];
  await send(a, numbered(-1), numbered(-2, Buffer.alloc(4)), numbered(-3));
  await send(c, numbered(1));
  await send(b, numbered(-4));
  await b.abort();
  await send(a, numbered(-5));
  await a.abort();
  await c.commit();
  await transport.publish([raw(2)]);
  expect(await firstNumbers(transport, 2)).toEqual([1, 2]);
});

test('garbage and a tombstone become dead letters at their offsets', async () => {
  const transport = await open(1);
  await send(
    await foreignProducer(),
    numbered(1),
    { value: Buffer.from([0xff, 0xfe]) },
    { key: 'k', value: null },
    numbered(2),
  );
  expect(await firstNumbers(transport, 2)).toEqual([1, 2]);
  const letters = collect(transport, 'dead-letters');
  await until(() => letters.seen.length === 2);
  await letters.stop();
  expect(letters.seen).toMatchObject([
    {
      position: `${prefix}raw.posts:0:1`,
      reason: 'neither Avro nor UTF-8 JSON',
      payload: Buffer.from([0xff, 0xfe]),
    },
    { position: `${prefix}raw.posts:0:2`, reason: expect.stringContaining('tombstone') },
  ]);
});

test('after records expire unread, a worker goes on from the oldest that is left', async () => {
  const transport = await open(1);
  await transport.publish([raw(0)]);
  await firstNumbers(transport, 1);
  await transport.publish([1, 2, 3, 4].map((n) => raw(n)));
  await withAdmin(kafka, async (admin) => {
    const topic = `${prefix}raw.posts`;
    await admin.fetchTopicOffsets(topic);
    await admin.deleteTopicRecords({ topic, partitions: [{ partition: 0, offset: '3' }] });
  });
  expect(await firstNumbers(transport, 2)).toEqual([3, 4]);
});

test('missing topics are reported, not created', async () => {
  await expect(transportFor(1).check()).rejects.toThrow('Run `coursepulse migrate` first');
});
