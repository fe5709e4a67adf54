import * as fc from 'fast-check';
import { attempt, minute } from '../../../test/support/records.js';
import { untrainedDkt } from '../../../test/support/tracing.js';
import { Learner } from './learner.js';
import { COLD_START } from './model.js';
import { loadTracing } from './model-format.js';
import { resultsOf } from './results.js';

const dkt = loadTracing(untrainedDkt());

/** Feeds batches as the tracer does, and returns what a subscriber ends up with. */
async function trace(model, batches, cached = true) {
  const log = [];
  const latest = new Map();
  let [learner, recommended] = [];
  for (const batch of batches.filter(({ length }) => length > 0)) {
    const plan = (cached && learner?.append(batch)) || Learner.replay(model, 1, log, batch);
    learner = plan.learner;
    log.push(...plan.entries);
    const [{ attempts, recommendations }] = await resultsOf([plan]);
    recommended = recommendations?.exercises;
    for (const result of attempts) {
      const [now, before] = [result, latest.get(result.attempt_id)].map((each) => each?.envelope.version);
      if (!before || (now.revision - before.revision || now.trace - before.trace) > 0)
        latest.set(result.attempt_id, result);
    }
  }
  const results = [...latest.values()]
    .filter(({ envelope }) => !envelope.deleted)
    .sort((a, b) => a.position - b.position)
    .map(({ attempt_id, position, predicted, mastery, fallback }) => ({
      attempt_id,
      position,
      predicted,
      mastery,
      fallback,
    }));
  return { results, recommended: recommended ?? [] };
}

const answers = (time) =>
  fc
    .array(
      fc.record({
        correct: fc.constantFrom(0, 0.5, 1),
        skills: fc.subarray(['a', 'b', 'constructor']),
        exercise_id: fc.constantFrom('e1', 'e12', 'new'),
        attempted_at: time,
      }),
      { minLength: 1, maxLength: 15 },
    )
    .map((list) => list.map((fields, i) => attempt(i, fields)));
const exactTime = fc.nat(8).map(minute);
const anyTime = fc.oneof(exactTime, fc.constantFrom(null, Date.UTC(2026, 0, 5), Date.UTC(2026, 0, 6)));
const oneByOne = (attempts) => attempts.map((each) => [each]);
const holds = (...property) => fc.assert(fc.asyncProperty(...property), { numRuns: 50 });

describe.each([
  ['the cold start', COLD_START],
  ['DKT', dkt],
])('with %s', (_, model) => {
  test('flipping an answer changes no prediction at or before it', () =>
    holds(answers(fc.constant(null)), fc.nat(), async (attempts, index) => {
      const at = index % attempts.length;
      const flipped = attempts.with(at, { ...attempts[at], correct: 1 - attempts[at].correct });
      const upTo = async (list) =>
        (await trace(model, [list])).results.slice(0, at + 1).map(({ predicted }) => predicted);
      expect(await upTo(flipped)).toEqual(await upTo(attempts));
    }));

  test('attempts with times give the same results in any order of arrival', () =>
    holds(
      answers(exactTime).chain((list) =>
        fc.tuple(fc.constant(list), fc.shuffledSubarray(list, { minLength: list.length })),
      ),
      async ([list, other]) =>
        expect(await trace(model, oneByOne(other))).toEqual(await trace(model, [list])),
    ));

  test('batching, caching and repeats change nothing', () =>
    holds(answers(anyTime), fc.nat(15), async (attempts, cut) => {
      const whole = await trace(model, [attempts]);
      expect(await trace(model, oneByOne(attempts))).toEqual(whole);
      expect(await trace(model, oneByOne(attempts), false)).toEqual(whole);
      expect(await trace(model, [attempts.slice(0, cut), attempts, attempts.slice(cut)])).toEqual(whole);
    }));

  test('an edit or a deletion gives the results of a log that was always so, even if the original is replayed', () =>
    holds(answers(exactTime), exactTime, fc.boolean(), async (attempts, attempted_at, deleted) => {
      const change = attempt(0, { revision: 1, correct: 0.25, attempted_at, deleted });
      expect(await trace(model, [attempts, [change], [attempts[0]]])).toEqual(
        await trace(model, [[...(deleted ? [] : [change]), ...attempts.slice(1)]]),
      );
    }));

  test('whatever came before, each of six right answers raises mastery, and each of six wrong ones lowers it', () =>
    holds(answers(fc.constant(null)), fc.constantFrom(0, 1), async (past, correct) => {
      const streak = [0, 1, 2, 3, 4, 5, 6].map((i) => attempt(100 + i, { skills: ['a'], correct }));
      const levels = (await trace(model, [past, streak])).results
        .slice(-7)
        .map(({ mastery }) => mastery[0].level);
      expect(levels.slice(1).map((level, i) => Math.sign(level - levels[i]))).toEqual(
        Array(6).fill(2 * correct - 1),
      );
    }));

  test('an attempt at several skills is one attempt, and evidence for each', async () => {
    const { results } = await trace(model, [
      [attempt(1, { skills: ['a', 'b'] }), attempt(2, { skills: ['b'] })],
    ]);
    expect(results).toMatchObject([
      {
        position: 1,
        mastery: [
          { skill: 'a', evidence: 1 },
          { skill: 'b', evidence: 1 },
        ],
      },
      { position: 2, mastery: [{ skill: 'b', evidence: 2 }] },
    ]);
  });
});

test('right answers raise mastery and the next prediction; wrong ones lower them', async () => {
  const { results } = await trace(COLD_START, [[1, 1, 1, 0].map((correct, i) => attempt(i, { correct }))]);
  const levels = results.map(({ mastery }) => mastery[0].level);
  expect(
    levels[0] > results[0].predicted &&
      levels[1] > levels[0] &&
      levels[2] > levels[1] &&
      levels[3] < levels[2],
  ).toBe(true);
  expect(results[1].predicted).toBe(levels[0]);
});

test('partial credit counts for more than none, and for less than all', async () => {
  const levels = await Promise.all(
    [0, 0.5, 1].map(
      async (correct) => (await trace(COLD_START, [[attempt(1, { correct })]])).results[0].mastery[0].level,
    ),
  );
  expect(levels[0] < levels[1] && levels[1] < levels[2]).toBe(true);
});

test('undated and date-only attempts keep their order, also when edited, unless a sequence gives another', async () => {
  const order = async (...batches) =>
    (await trace(COLD_START, batches)).results.map(({ attempt_id }) => Number(attempt_id));
  for (const attempted_at of [null, Date.UTC(2026, 0, 5)]) {
    const attempts = [0, 1, 2, 3, 4].map((id) => attempt(id, { attempted_at }));
    expect(await order(attempts, [attempt(1, { attempted_at, revision: 1, correct: 0 })])).toEqual([
      0, 1, 2, 3, 4,
    ]);
    expect(await order(attempts.map((each, i) => ({ ...each, sequence: 9 - i })))).toEqual([4, 3, 2, 1, 0]);
  }
});

test("a new model replaces all of a learner's results with those that it would have given from the start", async () => {
  const attempts = [1, 2, 3].map((id) => attempt(id));
  const { entries } = Learner.replay(COLD_START, 1, [], attempts.slice(0, 2));
  const [results] = await resultsOf([Learner.replay(dkt, 2, entries, attempts.slice(2))]);
  expect(results.attempts.map(({ envelope }) => envelope.version.generation)).toEqual([2, 2, 2]);
  expect(results.attempts).toMatchObject((await trace(dkt, [attempts])).results);
});
