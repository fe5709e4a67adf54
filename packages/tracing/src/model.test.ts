import { saveModel } from '@coursepulse/inference';
import { simulate } from '../../../bench/simulation.js';
import { historiesOf, untrainedDkt } from '../../../test/support/tracing.js';
import { Catalogue } from './catalogue.js';
import { Elo } from './elo.js';
import { TracingModel } from './model.js';
import { loadElo, loadTracing } from './model-format.js';
import { Recommender } from './recommender.js';
import { DEFAULT_POLICY } from './training/presets.js';

const answer = (exercise_id, skills, correct = 1) => ({ exercise_id, skills, correct });
const alone = async (model, answers) => (await model.trace([{ state: model.start(), answers }]))[0];

test("a learner's state is bit for bit the same alone and among thousands, in any number of steps", async () => {
  const model = loadTracing(untrainedDkt(['skill-0', 'skill-1', 'skill-2']));
  const histories = historiesOf([...simulate({ learners: 1_100, attempts: 9, skills: 3 })]).map(
    ({ answers }, i) => answers.slice(i % 9),
  );
  histories[0] = histories.slice(0, 300).flat();
  const together = histories.map((answers) => ({ state: model.start(), answers }));
  await model.trace(together);
  for (const { state, answers } of together.filter((_, i) => i % 100 === 0)) {
    const single = model.start();
    for (const each of answers) await model.trace([{ state: single, answers: [each] }]);
    expect(single.memory).toEqual(state.memory);
  }
});

test("an unseen skill or exercise gets Elo's prediction, and says so", async () => {
  const model = loadTracing(untrainedDkt());
  const answers = [
    answer('e1', ['algebra']),
    answer('new', ['algebra']),
    answer('e1', ['algebra', 'new']),
    answer('', ['a']),
  ];
  const [blended, elo] = await Promise.all(
    [model, new TracingModel('elo', model.catalogue)].map(
      async (each) => (await alone(each, answers)).estimates,
    ),
  );
  expect(blended.map(({ fallback, predicted }, i) => [fallback, predicted === elo[i].predicted])).toEqual([
    ['', false],
    ['unseen exercise', true],
    ['unseen skill', true],
    ['', false],
  ]);
  expect(blended[2].mastery[1]).toEqual(elo[2].mastery[1]);
});

test('an elo/1 model gives the predictions that it always gave', async () => {
  const tensor = (...values) => ({ dtype: 'F32', shape: [values.length], data: Float32Array.from(values) });
  const model = loadElo(
    saveModel(
      'elo/1',
      { base: -0.5, skills: ['a'], exercises: ['e'] },
      { skills: tensor(0.25), exercises: tensor(1) },
    ),
  );
  const { estimates } = await alone(model, [answer('e', ['a']), answer('e', ['a'], 0)]);
  // σ(0.5 − 0.25 − 1), and then with the ratings moved by 0.33 and 0.85 times the surprise.
  expect(estimates.map(({ predicted }) => predicted)).toEqual([0.3208, 0.5129]);
});

describe('DKT-CF', () => {
  const ids = Array.from({ length: 21 }, (_, i) => i);
  const catalogue = new Catalogue({
    base: 0,
    skills: [
      ['a', 0],
      ['b', 0],
      ['c', 0],
    ],
    exercises: ['a', 'b', 'c'].flatMap((skill) => ids.map((i) => [`${skill}${i}`, (i - 10) / 5, 0, 9])),
  });
  const offered = (...skills) => skills.flatMap((skill) => ids.map((i) => [`${skill}${i}`, skill]));
  const recommender = (policy = {}) =>
    new Recommender(catalogue, {
      policy: { ...DEFAULT_POLICY, ...policy },
      prototypes: [
        { learners: 3, knowledge: [0.9, 0.6, 0.6] },
        { learners: 1, knowledge: [0.5, 0.2, 0.2] },
        { learners: 50, knowledge: [0.05, 0.9, 0.05] },
      ],
      courses: [
        ['maths', offered('a', 'b', 'c')],
        ['other', offered('c')],
      ],
    });
  const own = Float64Array.of(0.7, 0.4, 0.4);
  const after = (...answers) => {
    const elo = new Elo(catalogue);
    for (const each of answers) elo.learn(catalogue.question(each), each.correct);
    return elo;
  };

  test('the group is the mean of the learners whose cosine reaches the threshold', () => {
    const { group, blended } = recommender({ ownShare: 0.75 }).standing(own);
    expect([...group, ...blended]).toEqual(
      [0.8, 0.5, 0.5, 0.725, 0.425, 0.425].map((value) => expect.closeTo(value, 10)),
    );
    expect(recommender({ similarity: 1 }).standing(own)).toEqual({ own, blended: own });
  });

  test('begun skills come first, the weakest first, each with exercises nearest the middle of the band', () => {
    const list = recommender().recommend('maths', after(answer('a0', ['a']), answer('b0', ['b'], 0)), own);
    expect(list.map(({ exercise_id }) => exercise_id)).toEqual(['b4', 'a10', 'b5', 'a11', 'b3']);
    expect(list[0]).toEqual({
      exercise_id: 'b4',
      skills: ['b'],
      predicted: 0.7062,
      reason: 'Practises b: the learner is now at 40%, and similar learners at 50%.',
    });
  });

  test('all lie in the band and in the course, and none was solved', () => {
    const list = recommender({ count: 50 }).recommend(
      'other',
      after(answer('c4', ['c']), answer('c5', ['c'], 0.5)),
      own,
    );
    expect(list.map(({ exercise_id }) => exercise_id)).toEqual(['c5', 'c3', 'c6', 'c2']);
    expect(list.every(({ predicted }) => predicted >= 0.6 && predicted <= 0.8)).toBe(true);
    expect(recommender().recommend('unknown', after(), own)).toEqual([]);
  });
});
