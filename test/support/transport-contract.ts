import { Unavailable } from '@coursepulse/core';
import { runWorker } from '@coursepulse/stream';
import { until } from './scratch.js';

export const raw = (n, key = `key-${n % 3}`) => ({
  topic: 'raw.posts',
  key,
  value: { n: String(n) },
  origin: `file:${n}`,
});

/** Runs a worker that keeps what it is given. */
export function collect(transport, topic, process = () => ({ outputs: [] }), more = {}, supervision = {}) {
  const seen = [];
  const stop = new AbortController();
  const worker = {
    name: `test-${topic}`,
    inputs: [topic],
    batchSize: 4,
    async process(batch) {
      const result = await process(batch);
      seen.push(...batch.map(({ value }) => value));
      return result;
    },
    ...more,
  };
  const done = runWorker(worker, transport, stop.signal, supervision);
  done.catch(() => undefined);
  return { seen, done, stop: () => (stop.abort(), done) };
}

/** What every transport promises. `open` gives one with empty topics. */
export function transportContract(open) {
  test('delivers every record, in order for each key', async () => {
    const transport = await open();
    const worker = collect(transport, 'raw.posts');
    for (let from = 0; from < 30; from += 10)
      await transport.publish(Array.from({ length: 10 }, (_, i) => raw(from + i)));
    await until(() => worker.seen.length === 30);
    await worker.stop();
    for (const key of [0, 1, 2]) {
      expect(worker.seen.map(({ n }) => Number(n)).filter((n) => n % 3 === key)).toEqual(
        Array.from({ length: 10 }, (_, i) => 3 * i + key),
      );
    }
  });

  test('a rejection becomes a masked dead letter, and its neighbours go on', async () => {
    const transport = await open();
    const next = collect(transport, 'raw.tweets');
    const letters = collect(transport, 'dead-letters');
    const worker = collect(transport, 'raw.posts', (batch) => ({
      outputs: batch
        .filter(({ value }) => value.n)
        .map(({ value }) => ({ topic: 'raw.tweets', key: 'k', value })),
      rejections: batch.filter(({ value }) => !value.n).map((of) => ({ of, reason: 'no n' })),
    }));
    const bad = { ...raw(2, 'k'), value: { text: `jo@example.org ${'x'.repeat(9000)}` } };
    await transport.publish([raw(1, 'k'), bad, raw(3, 'k')]);
    await until(() => next.seen.length === 2 && letters.seen.length === 1);
    await Promise.all([worker, next, letters].map(({ stop }) => stop()));

    expect(next.seen).toEqual([{ n: '1' }, { n: '3' }]);
    const [letter] = letters.seen;
    expect(letter).toMatchObject({
      worker: 'test-raw.posts',
      topic: 'raw.posts',
      position: 'file:2',
      reason: 'no n',
      payload_size: 9026,
    });
    expect(letter.payload.toString()).toBe('{"text":"[email] '.padEnd(4096, 'x'));
  });

  test('an outage resets the worker and is retried, with no dead letter', async () => {
    const transport = await open();
    const calls = [];
    const process = () => {
      if (calls.push('process') < 4) throw new Unavailable('Away.');
      return { outputs: [] };
    };
    const worker = collect(transport, 'raw.posts', process, {
      reset: () => calls.length > 0 && calls.push('reset'),
    });
    await transport.publish([raw(1)]);
    await until(() => worker.seen.length === 1);
    await worker.stop();
    expect(calls).toEqual(['process', 'reset', 'process', 'reset', 'process']);
  });

  test.each([TypeError, Error])('a %p in a worker ends the run with that error', async (Kind) => {
    const transport = await open();
    const worker = collect(transport, 'raw.posts', () => Promise.reject(new Kind('a bug')));
    await transport.publish([raw(1)]);
    await expect(worker.done).rejects.toThrow('a bug');
  });
}
