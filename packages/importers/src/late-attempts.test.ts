import * as fc from 'fast-check';
import { withLateAttemptsLast } from './late-attempts.js';

async function regroup(attempts, size) {
  const rows = attempts.map(([learner_id, attempted_at], line) => ({
    line,
    record: { learner_id, attempted_at },
  }));
  async function* batches() {
    for (let from = 0; from < rows.length; from += size) yield rows.slice(from, from + size);
  }
  const result = [];
  for await (const batch of withLateAttemptsLast(batches(), size)) result.push(batch.map(({ line }) => line));
  return result;
}

test('a file in time order is left as it is', async () => {
  expect(
    await regroup(
      [
        ['a', 1],
        ['b', 1],
        ['a', 1],
        ['b', 3],
      ],
      2,
    ),
  ).toEqual([
    [0, 1],
    [2, 3],
  ]);
});

test("in a newest-first file, each learner's older attempts come together at the end", async () => {
  const attempts = [8, 7, 6, 5, 4, 3].map((time) => ['ab'[time % 2], time]);
  expect(await regroup(attempts, 2)).toEqual([
    [0, 1],
    [2, 4],
    [3, 5],
  ]);
});

test("no row is lost or doubled, and each learner's rows keep their order", async () => {
  const attempt = fc.tuple(
    fc.constantFrom('a', 'b', 'c'),
    fc.option(fc.integer({ min: 1, max: 9 }), { nil: undefined }),
  );
  await fc.assert(
    fc.asyncProperty(
      fc.array(attempt, { maxLength: 40, size: 'max' }),
      fc.integer({ min: 1, max: 6 }),
      async (attempts, size) => {
        const byLearner = (lines) => lines.toSorted((a, b) => attempts[a][0].localeCompare(attempts[b][0]));
        expect(byLearner((await regroup(attempts, size)).flat())).toEqual(byLearner([...attempts.keys()]));
      },
    ),
  );
});
