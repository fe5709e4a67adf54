import { randomLcg } from 'd3-random';
import { simulate } from '../../../../bench/simulation.js';
import { historiesOf, randomWeights } from '../../../../test/support/tracing.js';
import { Bkt } from '../evaluation/bkt.js';
import { evaluateTracing } from '../evaluation/evaluate.js';
import { COLD_START } from '../model.js';
import { loadTracing } from '../model-format.js';
import { Histories } from './histories.js';
import { DEFAULT_POLICY } from './presets.js';
import { trainTracing } from './train.js';

const simulated = (learners, seed) => historiesOf([...simulate({ learners, attempts: 40, skills: 4, seed })]);
const train = (histories, preset = 'elo', fit) =>
  trainTracing(histories, { preset, policy: DEFAULT_POLICY }, fit);
const predictions = async (model, answers) =>
  (await model.trace([{ state: model.start(), answers }]))[0].estimates.map(({ predicted }) => predicted);

test('trained difficulties predict new learners better than the cold start and BKT', async () => {
  const model = loadTracing((await train(simulated(200, 1))).directory);
  const { answers, recommendations } = await evaluateTracing(model, simulated(100, 2), simulated(200, 1));
  const [elo, cold, bkt] = answers.map(({ auc }) => auc);
  expect(elo).toBeGreaterThan(Math.max(cold, bkt) + 0.03);
  expect(recommendations.map(({ method, auc }) => [method, auc > 0.6])).toEqual(
    ['DKT-CF', 'DKT', 'KS-CF', 'UserCF'].map((method) => [method, true]),
  );
});

test('difficulties that do not carry over to other learners are dropped', async () => {
  // Each learner fails exactly what the other solves.
  const answersOf = (learner) =>
    Array.from({ length: 60 }, (_, i) => ({
      exercise_id: `e${i % 6}`,
      skills: ['s'],
      correct: (i + learner) % 2,
    }));
  const model = loadTracing(
    (await train([0, 1].map((learner) => ({ course: '', answers: answersOf(learner) })))).directory,
  );
  expect(await predictions(model, answersOf(0))).toEqual(await predictions(COLD_START, answersOf(0)));
});

test('a network that does badly on the validation learners is left out', async () => {
  const contrary = async ({ design, examples, validationLearners }) => ({
    weights: randomWeights(design),
    logits: examples.correct.slice(0, examples.starts[validationLearners]).map((correct) => 2 - 4 * correct),
  });
  const { directory, weight } = await train(simulated(40, 1), 'default', contrary);
  expect([weight, loadTracing(directory).version]).toEqual([0, expect.stringMatching(/^elo-/)]);
});

test('past the limit, whole learners are sampled', () => {
  const histories = new Histories(1_000);
  for (const each of simulate({ learners: 300, attempts: 20 }))
    histories.add('', each.learner_id, { ...each, sequence: null });
  const lengths = histories.all().map(({ answers }) => answers.length);
  expect([histories.seen, new Set(lengths), lengths.length >= 45 && lengths.length <= 50]).toEqual([
    6_000,
    new Set([20]),
    true,
  ]);
});

test('BKT recovers the parameters that made its data', () => {
  const random = randomLcg(1);
  const history = () => {
    let known = random() < 0.2;
    return Array.from({ length: 12 }, () => {
      const correct = Number(random() < (known ? 0.95 : 0.15));
      known ||= random() < 0.3;
      return { exercise_id: '', skills: ['s'], correct };
    });
  };
  const { skills } = new Bkt(Array.from({ length: 3_000 }, () => ({ answers: history() })));
  const near = (value) => expect.closeTo(value, 1.4);
  expect(skills.get('s')).toEqual({
    prior: near(0.2),
    learn: near(0.3),
    guess: near(0.15),
    slip: near(0.05),
  });
});
