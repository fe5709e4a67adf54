import { jest } from '@jest/globals';
import { Inbox } from './inbox.js';

const slice = (...offsets) => ({
  topic: 't',
  partition: 0,
  messages: offsets.map((offset) => ({ offset })),
  next: '',
});
const offsets = (slices) => slices.flatMap(({ messages }) => messages.map(({ offset }) => offset));

test('a lingering inbox gathers a batch until its time is up, it is full or it is closed', async () => {
  jest.useFakeTimers();
  const closing = new AbortController();
  const inbox = new Inbox({ batchSize: 3, lingerMs: 1_000 }, closing.signal);
  const gathered = async (first, more) => {
    await inbox.put([slice(first)]);
    const taking = inbox.take();
    await more();
    return offsets(await taking);
  };
  expect(await gathered(1, () => undefined)).toEqual([1]);
  expect(
    await gathered(2, () => inbox.put([slice(3)]).then(() => jest.advanceTimersByTimeAsync(1_000))),
  ).toEqual([2, 3]);
  expect(await gathered(4, () => inbox.put([slice(5, 6)]))).toEqual([4, 5, 6]);
  expect(await gathered(7, () => closing.abort())).toEqual([7]);
  jest.useRealTimers();
});
