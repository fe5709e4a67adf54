import { cli, jsonLines, ok } from './support/cli.js';
import { scratch } from './support/scratch.js';

const { file, path } = scratch();

// In these courses, anything about the kiln is urgent.
const TAUGHT = file(
  [
    'text,course_id,domain,urgency',
    ...Array.from(
      { length: 240 },
      (_, i) =>
        `I looked at the ${i % 3 ? 'garden' : 'kiln'} on day ${i}.,c${i % 4},d${i % 2},${Number(i % 3 === 0)}`,
    ),
    'Bad,c0,d0,maybe',
  ].join('\n'),
);

test('train post teaches one course its own urgency, and leaves other courses and dimensions alone', async () => {
  const store = path();
  const rows = file('course_id,text\nc0,I looked at the kiln today.\nc1,I looked at the kiln today.');
  const { stderr } = await cli(['train', 'post', TAUGHT, '--course', 'c0', '--data', store]);
  expect(stderr).toContain('line 242: urgency must be one of');
  const [own, other] = jsonLines(await ok(['label', 'post', rows, '--data', store]));
  expect([own.urgency, own.urgency_1_7 >= 4, other.urgency]).toEqual([true, true, false]);
  expect(own.opinion_probability).toBe(other.opinion_probability);
});

test('evaluate post compares the models in all three settings', async () => {
  const { settings, dimensions, referral_curve } = JSON.parse(
    await ok(['evaluate', 'post', TAUGHT, '--json']),
  );
  expect(dimensions.urgency.macro_f1).toBeLessThan(0.6);
  expect(referral_curve[0].referred).toBe(0);
  expect(
    settings.map(({ setting, folds, models }) => [
      setting,
      folds,
      models['fused, product'].urgency.macro_f1 > 0.95,
    ]),
  ).toEqual([
    ['within course', 4, true],
    ['within domain', 4, true],
    ['across domains', 2, true],
  ]);
});

test.each([
  [['train', 'post', file('text,question\nWhy is that?,1')], 'too little to learn from'],
  [['knowledge', file('question,answer\nWhy?,')], 'line 2: question or answer is missing'],
  [['knowledge', path('absent')], 'There is no file or folder'],
])('bad input to a forum command names its cause (%#)', async (args, message) => {
  expect(await cli([...args, '--data', path()])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(message),
  });
});

test('a sentiment model that was taught for posts keeps the last word', async () => {
  const store = path();
  const rows = Array.from(
    { length: 120 },
    (_, i) => `The ${i % 2 ? 'kiln' : 'garden'} is in room ${i}.,${i % 2 ? 'negative' : 'positive'}`,
  );
  await ok([
    'train',
    'sentiment',
    file(['text,sentiment', ...rows].join('\n')),
    '--kind',
    'post',
    '--classifier',
    'lr',
    '--data',
    store,
  ]);
  const [label] = jsonLines(
    await ok(['label', 'post', file('text\nThe kiln is in room 500.'), '--data', store]),
  );
  expect(label).toMatchObject({
    sentiment: 'negative',
    sentiment_model: expect.stringMatching(/^sentiment-\w+$/),
    question: false,
  });
});
