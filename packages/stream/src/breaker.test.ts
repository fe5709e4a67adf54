import { BadRecord, Unavailable, Unfit, UserError } from '@coursepulse/core';
import { Breaker } from './breaker.js';

const records = (from, to, topic = 'raw.posts') =>
  Array.from({ length: to - from }, (_, i) => ({ topic, position: `at:${from + i}`, value: from + i }));

/** A worker that throws what `fault` gives for any record of a batch. */
function workerWith(fault) {
  const done = [];
  const breaker = new Breaker();
  async function run(batch) {
    const error = batch.map(({ value, topic }) => fault(value, topic)).find(Boolean);
    if (error) throw error;
    done.push(...batch.map(({ value }) => value));
    return [];
  }
  return { done, guard: (batch) => breaker.guard(batch, run), breaker };
}
const bug = () => new TypeError('Cannot read "private words"');
const positions = (rejections) => rejections.map(({ of }) => of.position);

test.concurrent('poison records are rejected, and the others are done in order', async () => {
  const { done, guard } = workerWith((n) => (n === 37 ? bug() : n === 38 && new Unfit('Refused.')));
  const rejections = await guard(records(0, 100));
  expect(positions(rejections)).toEqual(['at:37', 'at:38']);
  expect(rejections[0].reason).toMatch(/TypeError/);
  expect(rejections[0].reason).not.toMatch(/private/);
  expect([...new Set(done)]).toEqual([...records(0, 37), ...records(39, 100)].map(({ value }) => value));
});

test.concurrent('a new worker gets past poison at the head of its first batch', async () => {
  const { done, guard } = workerWith((n) => n < 2 && bug());
  expect(positions(await guard(records(0, 5)))).toEqual(['at:0', 'at:1']);
  expect([...new Set(done)]).toEqual([2, 3, 4]);
});

test.concurrent('a failure that passes rejects nothing', async () => {
  let failures = 4;
  const { done, guard } = workerWith(() => failures-- > 0 && bug());
  expect(await guard(records(0, 2))).toEqual([]);
  expect(done).toEqual([0, 1]);
});

test.concurrent('a worker that breaks trips it at the first record, however slowly they come', async () => {
  let broken = false;
  const { guard } = workerWith(() => broken && bug());
  await guard(records(0, 3));
  broken = true;
  await expect(guard(records(3, 4))).rejects.toThrow(
    /^The breaker tripped at at:3, .* TypeError was thrown\.$/,
  );
});

test.concurrent('work on another topic, or before a rebalance, is no evidence', async () => {
  const { guard, breaker } = workerWith((n, topic) => (n === 9 || topic === 'raw.tweets') && bug());
  await expect(guard([...records(0, 1), ...records(1, 3, 'raw.tweets')])).rejects.toThrow('tripped at at:1');
  breaker.reset();
  await expect(guard(records(9, 10))).rejects.toThrow('tripped at at:9');
});

test.concurrent('a worker that fails on many records, though not all, trips it', async () => {
  const { guard } = workerWith((n) => n % 2 === 1 && bug());
  await expect(guard(records(0, 100))).rejects.toThrow(/tripped at at:21, .* more than 10 records/);
});

test.concurrent('records that are at fault themselves never trip it', async () => {
  const { guard } = workerWith(() => new BadRecord('too large'));
  expect(await guard(records(0, 50))).toHaveLength(50);
});

test.concurrent.each([Unavailable, UserError])('%p is passed on, and blamed on no record', async (Kind) => {
  const { done, guard } = workerWith((n) => n === 5 && new Kind('Away.'));
  await expect(guard(records(0, 9))).rejects.toThrow(/^Away\.$/);
  expect(done).toEqual([]);
});
