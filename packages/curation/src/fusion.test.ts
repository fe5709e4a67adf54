import { range, sum } from 'd3-array';
import { randomLcg, randomNormal } from 'd3-random';
import * as fc from 'fast-check';
import { sigmoid } from '@coursepulse/inference';
import { calibration } from '@coursepulse/training';
import { beliefOf, dimensionsOf } from './belief.js';
import { fitChain, openChain } from './chain.js';
import { termsOf } from './features.js';
import { fitReliability, fuse, withRule } from './fusion.js';
import { CLASSES, mapDimensions, RULES } from './names.js';
import { referralAt, thresholdFor } from './training/scores.js';
import { foldsOf } from './training/settings.js';

const yes = (p) => Float64Array.of(1 - p, p);
const chance = fc.double({ min: 0, max: 1, noNaN: true });

test.each([
  ['product', 0.96],
  ['sum', 0.5],
  ['max', 0.5294],
  ['min', 0.6667],
  ['median', 0.4],
])('the %s rule gives what is worked out by hand', (rule, expected) => {
  // Product: the prior's odds of 1/4, times likelihood ratios of 36, 8/3 and 1.
  const fusion = { rule, prior: [0.8, 0.2], weights: { a: 1, b: 1, c: 1 } };
  const result = fuse(fusion, { a: yes(0.9), b: yes(0.4), c: yes(0.2) })[1];
  expect(result).toBeCloseTo(expected, 4);
});

test('every rule gives a distribution, and ignores a voice with no weight', async () => {
  await fc.assert(
    fc.property(fc.constantFrom(...RULES), chance, chance, (rule, a, b) => {
      const fusion = { rule, prior: [0.7, 0.3], weights: { a: 1, b: 1 } };
      expect(sum(fuse(fusion, { a: yes(a), b: yes(b) }))).toBeCloseTo(1);
      expect(fuse({ ...fusion, weights: { a: 1, b: 0 } }, { a: yes(a), b: yes(b) })[1]).toBeCloseTo(a, 3);
    }),
    { seed: 1 },
  );
});

test('fitting trusts independent evidence, ignores noise, and calibrates an overconfident voice', () => {
  const noise = randomNormal.source(randomLcg(1))();
  const trials = range(2_000).map((i) => {
    const label = Number(i % 4 === 0);
    const evidence = (scale) => yes(sigmoid(scale * (2 * label - 1 + noise())));
    return {
      label,
      weight: 1,
      opinions: { noise: yes(sigmoid(noise())), fair: evidence(2), loud: evidence(5) },
    };
  });
  const [seen, unseen] = [trials.slice(0, 1_000), trials.slice(1_000)];
  const fusion = withRule(fitReliability(seen, 2), 'product', seen);
  expect(Math.min(fusion.weights.fair, fusion.weights.loud)).toBeGreaterThan(0.8);
  const answers = unseen.map(({ opinions, label }) => ({
    confidence: fuse(fusion, opinions)[1],
    correct: label,
  }));
  expect(calibration(answers).error).toBeLessThan(0.03);
  // Either voice alone can be right on 87% at best.
  expect(
    answers.filter(({ confidence, correct }) => Math.round(confidence) === correct).length,
  ).toBeGreaterThan(900);
});

test('a link learns from an earlier label what the words alone did not teach it', () => {
  // Urgency follows question, but has no label on any post that says "wherefore".
  const examples = range(60).flatMap((i) => [
    { terms: termsOf(i % 2 ? 'wherefore' : 'therefore'), truth: { question: i % 2 } },
    { terms: termsOf('something'), truth: { question: i % 2, urgency: i % 2 } },
  ]);
  const urgency = (dimensions) => openChain(fitChain(examples, dimensions))(termsOf('wherefore')).urgency[1];
  expect(urgency(['question', 'urgency'])).toBeGreaterThan(urgency(['urgency']) + 0.3);
});

test('the level and the priority always agree with urgency', async () => {
  await fc.assert(
    fc.property(fc.array(chance, { minLength: 7, maxLength: 7 }), chance, (levels, p) => {
      const voice = { ...mapDimensions(CLASSES, () => yes(p)), urgency_1_7: Float64Array.from(levels) };
      const { urgency, urgency_1_7, priority } = dimensionsOf(beliefOf(voice));
      expect([urgency_1_7 >= 4, priority >= 0.5]).toEqual([urgency, urgency]);
    }),
    { seed: 1 },
  );
});

test('referring the least sure posts removes their errors', () => {
  const guesses = [
    [0.55, 0],
    [0.9, 1],
    [0.1, 0],
    [0.05, 1],
  ].map(([p, question]) => ({ truth: { question }, belief: beliefOf({ question: yes(p) }) }));
  expect(referralAt(guesses, 0)).toMatchObject({ referred: 0, decision_error: 0.5 });
  expect(referralAt(guesses, thresholdFor(guesses, 0.25))).toMatchObject({
    referred: 0.25,
    referred_of_interventions: 0.5,
    decision_error: 1 / 3,
  });
});

test('each setting learns only from the courses that it allows', () => {
  const posts = ['a1', 'a2', 'b1'].flatMap((course) =>
    range(20).map((i) => ({ course, domain: course[0], truth: { question: i % 2 } })),
  );
  const courses = (some) => [...new Set(some.map(({ course }) => course))].join('+');
  const plan = (setting) =>
    foldsOf(setting, posts, posts).map(({ train, test }) => `${courses(train)} > ${courses(test)}`);
  expect(plan('within course')).toEqual(['a1 > a1', 'b1 > b1', 'a2 > a2']);
  expect(plan('within domain')).toEqual(['a2 > a1', 'a1 > a2']);
  expect(plan('across domains')).toEqual(['b1 > a1+a2', 'a1+a2 > b1']);
});
