import fc from 'fast-check';
import { attempt, minute } from '../../../test/support/records.js';
import { COLD_START, loadDifficulties } from './difficulties.js';
import { Learner } from './learner.js';
import { trainDifficulties } from './train.js';

/** Feeds batches as the tracer does, and returns what a subscriber ends up with. */
function trace(batches, { model = COLD_START, cached = true } = {}) {
  const log = [];
  const latest = new Map();
  let learner;
  for (const batch of batches) {
    const traced = (cached && learner?.append(batch)) || Learner.replay(model, 1, log, batch);
    learner = traced.learner ?? learner;
    log.push(...traced.entries);
    for (const result of traced.results) {
      const [now, before] = [result, latest.get(result.attempt_id)].map((each) => each?.envelope.version);
      if (!before || (now.revision - before.revision || now.trace - before.trace) > 0)
        latest.set(result.attempt_id, result);
    }
  }
  return [...latest.values()]
    .filter(({ envelope }) => !envelope.deleted)
    .sort((a, b) => a.position - b.position)
    .map(({ attempt_id, position, predicted, mastery }) => ({ attempt_id, position, predicted, mastery }));
}

const answers = (time) =>
  fc
    .array(
      fc.record({
        correct: fc.constantFrom(0, 0.5, 1),
        skills: fc.subarray(['a', 'b', 'constructor']),
        attempted_at: time,
      }),
      { minLength: 1, maxLength: 15 },
    )
    .map((list) => list.map((fields, i) => attempt(i, fields)));
const exactTime = fc.nat(8).map(minute);
const anyTime = fc.oneof(exactTime, fc.constantFrom(null, Date.UTC(2026, 0, 5), Date.UTC(2026, 0, 6)));
const oneByOne = (attempts) => attempts.map((each) => [each]);

test('right answers raise mastery and the next prediction; wrong ones lower them', () => {
  const results = trace([[1, 1, 1, 0].map((correct, i) => attempt(i, { correct }))]);
  const levels = results.map(({ mastery }) => mastery[0].level);
  expect(
    levels[0] > results[0].predicted &&
      levels[1] > levels[0] &&
      levels[2] > levels[1] &&
      levels[3] < levels[2],
  ).toBe(true);
  expect(results.map(({ position, mastery }) => [position, mastery[0].evidence])).toEqual(
    [1, 2, 3, 4].map((n) => [n, n]),
  );
  expect(results[1].predicted).toBe(levels[0]);
});

test('flipping an answer changes no prediction at or before it', () => {
  fc.assert(
    fc.property(answers(fc.constant(null)), fc.nat(), (attempts, index) => {
      const at = index % attempts.length;
      const flipped = attempts.with(at, { ...attempts[at], correct: 1 - attempts[at].correct });
      const upTo = (list) =>
        trace([list])
          .slice(0, at + 1)
          .map(({ predicted }) => predicted);
      expect(upTo(flipped)).toEqual(upTo(attempts));
    }),
  );
});

test('attempts with times give the same results in any order of arrival', () => {
  const shuffled = answers(exactTime).chain((list) =>
    fc.tuple(fc.constant(list), fc.shuffledSubarray(list, { minLength: list.length })),
  );
  fc.assert(
    fc.property(
      shuffled,
      ([list, other]) => expect(trace(oneByOne(other))).toEqual(trace([list])) === undefined,
    ),
  );
});

test('batching, caching and repeats change nothing', () => {
  fc.assert(
    fc.property(answers(anyTime), fc.nat(15), (attempts, cut) => {
      const whole = trace([attempts]);
      expect(trace(oneByOne(attempts))).toEqual(whole);
      expect(trace(oneByOne(attempts), { cached: false })).toEqual(whole);
      expect(trace([attempts.slice(0, cut), attempts, attempts.slice(cut)])).toEqual(whole);
    }),
  );
});

test('an edit or a deletion gives the results of a log that was always so, even if the original is replayed', () => {
  fc.assert(
    fc.property(answers(exactTime), exactTime, fc.boolean(), (attempts, attempted_at, deleted) => {
      const change = attempt(0, { revision: 1, correct: 0.25, attempted_at, deleted });
      expect(trace([attempts, [change], [attempts[0]]])).toEqual(
        trace([[...(deleted ? [] : [change]), ...attempts.slice(1)]]),
      );
    }),
  );
});

test('undated and date-only attempts keep their order, also when edited, unless a sequence gives another', () => {
  const order = (...batches) => trace(batches).map(({ attempt_id }) => Number(attempt_id));
  for (const attempted_at of [null, Date.UTC(2026, 0, 5)]) {
    const attempts = [0, 1, 2, 3, 4].map((id) => attempt(id, { attempted_at }));
    expect(order(attempts, [attempt(1, { attempted_at, revision: 1, correct: 0 })])).toEqual([0, 1, 2, 3, 4]);
    expect(order(attempts.map((each, i) => ({ ...each, sequence: 9 - i })))).toEqual([4, 3, 2, 1, 0]);
  }
});

test("a new model replaces all of a learner's results when it first meets them", () => {
  const { entries } = Learner.replay(COLD_START, 1, [], [attempt(1), attempt(2)]);
  const { results } = Learner.replay(COLD_START, 2, entries, [attempt(3)]);
  expect(results.map(({ position, envelope }) => [position, envelope.version.generation])).toEqual([
    [1, 2],
    [2, 2],
    [3, 2],
  ]);
});

test('training learns which exercise is hard', () => {
  const history = (i) => [
    attempt(1, { exercise_id: 'easy', correct: Number(i % 10 > 0) }),
    attempt(2, { exercise_id: 'hard', correct: Number(i % 5 === 1) }),
  ];
  const model = loadDifficulties(trainDifficulties(Array.from({ length: 200 }, (_, i) => history(i))));
  const [easy, hard] = trace([history(2)], { model });
  expect([easy.predicted, hard.predicted]).toEqual([expect.closeTo(0.9, 1), expect.closeTo(0.2, 1)]);
});
