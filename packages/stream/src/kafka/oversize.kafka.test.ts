import kafkajs from 'kafkajs';
import { kafkaTopics, numbered } from '../../../../test/support/kafka-topics.js';
import { until } from '../../../../test/support/scratch.js';
import { collect, raw } from '../../../../test/support/transport-contract.js';
import { Breaker } from '../breaker.js';
import { MAX_BATCH_BYTES } from './compression.js';

const { named, open, configure, foreignProducer, send, firstNumbers } = kafkaTopics();

async function first(transport, topic, count) {
  const reader = collect(transport, topic);
  await until(() => reader.seen.length >= count);
  await reader.stop();
  return reader.seen;
}

test('a record larger than a whole fetch is read, and its dead letter is small', async () => {
  await configure('raw.posts', 'max.message.bytes', 20e6);
  const transport = await open(1);
  const producer = await foreignProducer();
  for (const message of [numbered(1), { value: 'x'.repeat(12e6) }, numbered(2)])
    await send(producer, message);
  expect(await firstNumbers(transport, 2)).toEqual([1, 2]);
  const [letter] = await first(transport, 'dead-letters', 1);
  expect([letter.position, letter.payload_size, letter.payload.length]).toEqual([
    named('raw.posts:0:1'),
    12e6,
    4096,
  ]);
});

test('a record whose output the broker refuses for its size becomes a dead letter, and its neighbours do not', async () => {
  await configure('raw.tweets', 'max.message.bytes', 50_000);
  const transport = await open(1);
  await transport.publish([0, 1, 2, 3].map((n) => raw(n, 'k')));
  const inflate = (batch) => ({
    outputs: batch.map(({ value: { n } }) => ({
      topic: 'raw.tweets',
      key: 'k',
      value: { n, text: 'x'.repeat(n === '2' ? 60_000 : 30_000) },
    })),
  });
  const worker = collect(transport, 'raw.posts', inflate, {}, { breaker: new Breaker() });
  const letters = await first(transport, 'dead-letters', 1);
  await worker.stop();
  expect(letters).toMatchObject([{ position: 'file:2', reason: expect.stringContaining('too large') }]);
  const outputs = collect(transport, 'raw.tweets');
  await until(() => outputs.seen.at(-1)?.n === '3');
  await outputs.stop();
  expect([...new Set(outputs.seen.map(({ n }) => n))]).toEqual(['0', '1', '3']);
});

test('a dead letter that its topic refuses for its size goes without its payload', async () => {
  await configure('dead-letters', 'max.message.bytes', 2000);
  const transport = await open(1);
  await send(await foreignProducer(), { value: 'x'.repeat(9000) }, numbered(1));
  expect(await firstNumbers(transport, 1)).toEqual([1]);
  expect(await first(transport, 'dead-letters', 1)).toMatchObject([
    { payload: Buffer.alloc(0), payload_size: 9000 },
  ]);
});

test.each(['gzip', 'snappy', 'lz4', 'zstd'])(
  'a %s batch that expands too far is one dead letter',
  async (codec) => {
    const limit = { name: 'max.message.bytes', value: '10000000' };
    await configure('raw.posts', 'compression.type', codec, limit);
    const transport = await open(1);
    const producer = await foreignProducer();
    await producer.send({
      topic: named('raw.posts'),
      compression: kafkajs.CompressionTypes.GZIP,
      messages: [numbered(-1), { value: Buffer.alloc(MAX_BATCH_BYTES) }],
    });
    await send(producer, numbered(1));
    expect(await firstNumbers(transport, 1)).toEqual([1]);
    expect(await first(transport, 'dead-letters', 1)).toMatchObject([
      { position: named('raw.posts:0:1'), reason: expect.stringContaining('2 records from offset 0') },
    ]);
  },
);
