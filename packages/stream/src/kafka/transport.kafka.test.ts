import { setTimeout } from 'node:timers/promises';
import { kafkaTopics, numbered, SESSION_MS } from '../../../../test/support/kafka-topics.js';
import { until } from '../../../../test/support/scratch.js';
import { collect, raw, transportContract } from '../../../../test/support/transport-contract.js';
import { Breaker } from '../breaker.js';
import { withAdmin } from './admin.js';

const { kafka, named, transportFor, open, configure, foreignProducer, send, firstNumbers } = kafkaTopics();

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

test('a poison record becomes a dead letter; a worker that fails on all trips, with nothing committed', async () => {
  const transport = await open(1);
  await transport.publish([0, 1, 2, 3, 4, 5].map((n) => raw(n)));
  let broken = false;
  const failing = (batch) => {
    broken ||= batch[0].value.n === '4';
    if (broken || batch.some(({ value }) => value.n === '1')) throw new TypeError('a bug');
    return { outputs: [] };
  };
  const { done } = collect(transport, 'raw.posts', failing, {}, { breaker: new Breaker() });
  await expect(done).rejects.toThrow('The breaker tripped at file:4');
  expect(await firstNumbers(transport, 2)).toEqual([4, 5]);
  const letters = collect(transport, 'dead-letters');
  await until(() => letters.seen.length > 0);
  await letters.stop();
  expect(letters.seen).toMatchObject([{ position: 'file:1', reason: expect.stringContaining('TypeError') }]);
});

test('offsets stay put if the outputs cannot be published', async () => {
  await configure('raw.tweets', 'cleanup.policy', 'compact');
  const transport = await open(1);
  await transport.publish([raw(1)]);
  const keyless = { topic: 'raw.tweets', key: null, value: 'x' };
  await expect(collect(transport, 'raw.posts', () => ({ outputs: [keyless] })).done).rejects.toThrow(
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
      async (admin) => (await admin.describeGroups([named('coursepulse.test-raw.posts')])).groups[0],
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
    await configure('raw.posts', 'compression.type', codec);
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
      await foreignProducer({ transactionalId: named(name), idempotent: true, maxInFlightRequests: 1 })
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
      position: named('raw.posts:0:1'),
      reason: 'neither Avro nor UTF-8 JSON',
      payload: Buffer.from([0xff, 0xfe]),
    },
    { position: named('raw.posts:0:2'), reason: expect.stringContaining('tombstone') },
  ]);
});

test('after records expire unread, a worker goes on from the oldest that is left', async () => {
  const transport = await open(1);
  await transport.publish([raw(0)]);
  await firstNumbers(transport, 1);
  await transport.publish([1, 2, 3, 4].map((n) => raw(n)));
  await withAdmin(kafka, async (admin) => {
    const topic = named('raw.posts');
    await admin.fetchTopicOffsets(topic);
    await admin.deleteTopicRecords({ topic, partitions: [{ partition: 0, offset: '3' }] });
  });
  expect(await firstNumbers(transport, 2)).toEqual([3, 4]);
});

test('missing topics are reported, not created', async () => {
  await expect(transportFor(1).check()).rejects.toThrow('Run `coursepulse migrate` first');
});
