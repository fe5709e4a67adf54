import { readFileSync } from 'node:fs';
import Papa from 'papaparse';
import { cli, jsonLines, ok, query } from './support/cli.js';
import { jargon } from './support/examples.js';
import { scratch } from './support/scratch.js';

const { file, path } = scratch();
const labelled = file(`text,sentiment\n${jargon('Positive', 'NEG')}\nSo so,mixed\n`);

test('a model learnt from labels relabels reviews and sentences, and leaves topics and tweets alone', async () => {
  const data = path();
  const texts = file('text\nThe lab is wicked sick\n');
  const stored = async () => {
    await ok(['run', '--reviews', texts, '--tweets', texts, '--data', data]);
    const views = ['reviews', 'review_sentences', 'tweets'].map((view) => `SELECT * FROM ${view}`);
    return [
      (await query(data, views[0]))[0],
      (await query(data, views[1]))[0],
      (await query(data, views[2]))[0],
    ];
  };
  const [, before, tweet] = await stored();
  const { stdout, stderr } = await cli([
    'train',
    'sentiment',
    labelled,
    '--classifier',
    'lr',
    '--data',
    data,
  ]);
  expect(stdout).toContain('Learned negative, positive for reviews and sentences');
  expect(stderr).toContain('1 row, first at line 66: sentiment must be positive, neutral or negative');

  const learnt = {
    sentiment: 'positive',
    sentiment_votes: { lr: 'positive' },
    sentiment_model: expect.stringMatching(/^sentiment-/),
  };
  expect(await stored()).toMatchObject([
    learnt,
    { ...learnt, topic_confidence: before.topic_confidence },
    tweet,
  ]);
  expect(jsonLines(await ok(['label', 'sentiment', texts, '--data', data]))).toMatchObject([learnt]);
});

test('a model learnt from stars joins the bundled one, for whole reviews only', async () => {
  const data = path();
  expect(
    await ok([
      'train',
      'sentiment',
      file(`Text;Rating\n${jargon(5, 1).replaceAll(',', ';')}`),
      '--data',
      data,
    ]),
  ).toMatch(/for reviews. Members: bundled, \w+/);
  await ok(['run', '--reviews', file('text\nThe lab is wicked sick\n'), '--data', data]);
  expect(
    await query(
      data,
      'SELECT sentiment_model FROM reviews UNION ALL SELECT sentiment_model FROM review_sentences',
    ),
  ).toEqual(
    expect.arrayContaining(
      [/^sentiment-\w+\+bundle-\w+$/, /^bundle-\w+$/].map((name) => ({
        sentiment_model: expect.stringMatching(name),
      })),
    ),
  );
});

test("the paper's vote shows each member's say", async () => {
  const data = path();
  const lexicon = file('wicked,1\nsick,1\nmid,-1\n');
  await ok([
    'train',
    'sentiment',
    labelled,
    '--preset',
    'vote',
    '--lexicon',
    lexicon,
    '--kind',
    'tweet',
    '--data',
    data,
  ]);
  const [{ sentiment, sentiment_votes }] = jsonLines(
    await ok(['label', 'tweet', file('text\nthis quiz is mid\n'), '--data', data]),
  );
  expect([sentiment, Object.keys(sentiment_votes)]).toEqual([
    'negative',
    ['svc', 'dt', 'rf', 'adaboost', 'lr'],
  ]);
});

test('evaluate sentiment runs the grid, and draws the best of it', async () => {
  const [roc, confusion] = [path('roc.svg'), path('confusion.svg')];
  const args = ['evaluate', 'sentiment', labelled, '--data', path(), '--folds', '2', '--json'];
  const [active, ...cells] = jsonLines(await ok([...args, '--roc', roc, '--confusion', confusion]));
  expect(active).toMatchObject({ classifier: 'active', rows: 64 });
  expect(
    new Set(cells.map(({ classifier, ngrams, knowledgebase }) => [classifier, ngrams, knowledgebase].join()))
      .size,
  ).toBe(10 * 4 * 3);
  expect(cells[0]).toMatchObject({
    classifier: 'lr',
    ngrams: '1',
    knowledgebase: 'none',
    macro_f1: 1,
    auc: 1,
  });
  expect(readFileSync(roc, 'utf8')).toContain('vote (AUC 1.000)');
  expect(readFileSync(confusion, 'utf8')).toContain('predicted by lr');
});

test.each([
  ['text,sentiment\nGood,positive\nBad,negative\n', 'at least 5 different negative texts'],
  ['text,sentiment\nGood,1\nBad,0\n', 'sentiment must be positive, neutral or negative'],
  ['text,mood\nGood,happy\n', 'no sentiment or rating column'],
])('train sentiment refuses %j', async (content, message) => {
  const { code, stderr } = await cli(['train', 'sentiment', file(content), '--data', path()]);
  expect([code, stderr]).toEqual([1, expect.stringContaining(message)]);
});

test('irrelevant tweets are flagged and left out of the rollup, also by keyword', async () => {
  const data = path();
  const tweets = file(
    'tweet_id,text\n1,Online class gives me so much anxiety and stress\n2,RT @ann: I hate online class\n' +
      '3,Pay us to write your essay! DM for homework help #essay #OnlineClass\n4,I really love distance learning\n',
  );
  const reasons = async () => {
    await ok(['run', '--tweets', tweets, '--data', data]);
    return (await query(data, 'SELECT irrelevant_reason FROM tweets ORDER BY tweet_id'))
      .map(Object.values)
      .flat();
  };
  expect(await reasons()).toEqual(['', 'repost', 'off_topic', '']);
  expect(
    await query(
      data,
      "SELECT aspect, tweets, negative FROM tweet_aspects WHERE aspect IN ('all', 'health') ORDER BY 1",
    ),
  ).toEqual([
    { aspect: 'all', tweets: 2, negative: 1 },
    { aspect: 'health', tweets: 1, negative: 1 },
  ]);
  await ok(['keywords', 'online class', '--data', data]);
  expect(await ok(['keywords', '--data', data])).toBe('online class\n');
  expect(await reasons()).toEqual(['', 'repost', 'off_topic', 'keywords']);
  await ok(['keywords', '--clear', '--data', data]);
  expect((await reasons())[3]).toBe('');
});

test('uncertain exports distinct texts, least certain first, that a spreadsheet will not run', async () => {
  const data = path();
  const texts = [
    '=SUM(A1) was the formula',
    'An excellent course!',
    'An excellent course!',
    'It was okay I guess',
    '数学很好数学很好',
  ];
  await ok(['run', '--reviews', file(`text\n${texts.join('\n')}\n`), '--data', data]);
  const { data: rows } = Papa.parse((await ok(['uncertain', 'sentence', '--data', data])).trim(), {
    header: true,
  });
  expect(rows.map(({ text }) => text).sort()).toEqual([`'${texts[0]}`, texts[1], texts[3]]);
  expect(rows.map(({ confidence }) => confidence)).toEqual(rows.map(({ confidence }) => confidence).sort());
  expect(rows[2]).toMatchObject({ text: texts[1], sentiment: '', suggested: 'positive' });
});
