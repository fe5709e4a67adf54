import { bundledPath } from '@coursepulse/core';
import { jsonLines, ok, query } from './support/cli.js';
import { scratch } from './support/scratch.js';

const { file, path } = scratch();

test('label prints one line for each row, in order, with the labels that run stores', async () => {
  const data = path();
  const rows = file(
    'review_id,text\n1,The professor is <b>wonderful</b>\n2,\n3,a,b\n4,The quizzes are terrible\n',
  );
  const topics = jsonLines(await ok(['label', 'topic', rows, '--data', data]));
  const sentiments = jsonLines(await ok(['label', 'sentiment', rows]));
  expect(topics.map(({ topic }) => topic)).toEqual(['instructor', null, null, 'assessment']);
  expect(sentiments.map(({ sentiment }) => sentiment)).toEqual([
    'positive',
    'unscored',
    'unscored',
    'negative',
  ]);
  expect(topics[2].error).toBe('the row has 3 fields, but the header has 2');

  await ok(['run', '--reviews', rows, '--data', data]);
  const stored = await query(
    data,
    'SELECT review_id, text, topic, topic_confidence, sentiment, sentiment_confidence FROM review_sentences ORDER BY 1',
  );
  expect([0, 3].map((i) => ({ ...topics[i], ...sentiments[i] }))).toMatchObject(stored);
});

test.each(['sentiment', 'tweet', 'post'])(
  'label %s --binary reads standard input and takes a side',
  async (task) => {
    const [label] = jsonLines(
      await ok(['label', task, '-', '--binary'], { input: 'text\nThe exam is on Friday\n' }),
    );
    expect(label.sentiment).toMatch(/^(positive|negative)$/);
  },
);

test('a taught taxonomy is used by label and run, and replaces the old topics only', async () => {
  const data = path();
  const reviews = file('review_id,text\n1,I loved the pasta.\n');
  const stored = async () => {
    await ok(['run', '--reviews', reviews, '--data', data]);
    return query(data, 'SELECT topic, sentiment, sentiment_confidence FROM review_sentences');
  };
  const [before] = await stored();
  const examples = file(
    'text,topic\nThe soup was cold,Food\nLunch is tasty,food\nThe bus is late,Travel\nThere is nowhere to park,Travel\nNo label,\n',
  );
  expect(await ok(['train', 'topic', examples, '--data', data])).toContain('Learned 2 topics: Food, Travel');
  expect(jsonLines(await ok(['label', 'topic', reviews, '--data', data]))).toMatchObject([{ topic: 'Food' }]);
  expect(await stored()).toEqual([{ ...before, topic: 'Food' }]);
});

test('a trained tracing model replaces the cold start, and predicts better', async () => {
  const data = path();
  const attempts = bundledPath('samples/attempts.csv');
  const traced = async () => {
    await ok(['run', '--attempts', attempts, '--data', data]);
    const sql =
      "SELECT count() AS rows, countIf(tracing_model = 'elo-cold-start') AS cold, avg(pow(correct - predicted, 2)) AS error FROM attempts";
    return (await query(data, sql))[0];
  };
  const before = await traced();
  await ok(['train', 'tracing', attempts, '--data', data]);
  const after = await traced();
  expect([before.cold, after.cold, after.rows]).toEqual([2700, 0, 2700]);
  expect(after.error).toBeLessThan(before.error);
});

test('one model can serve a catalogue from the stored attempts, and recommends within each course', async () => {
  const data = path();
  const rows = ['x', 'y'].flatMap((course) =>
    Array.from(
      { length: 120 },
      (_, i) => `l${i % 10},${course},${course}${(i * 7) % 13},s,${Number(i % 3 > 0)}\n`,
    ),
  );
  await ok([
    'run',
    '--attempts',
    file(`learner_id,course_id,exercise_id,skills,correct\n${rows.join('')}`),
    '--data',
    data,
  ]);
  await ok(['train', 'tracing', '--catalogue', '--band', '0.4-0.9', '--data', data]);
  expect(await query(data, 'SELECT tracing_model, count() AS rows FROM attempts GROUP BY ALL')).toEqual([
    { tracing_model: expect.stringMatching(/^elo-[0-9a-f]{12}$/), rows: 240 },
  ]);
  expect(
    await query(
      data,
      'SELECT DISTINCT course_id, left(exercise_id, 1) AS offered FROM recommendations ORDER BY ALL',
    ),
  ).toEqual([
    { course_id: 'x', offered: 'x' },
    { course_id: 'y', offered: 'y' },
  ]);
});
