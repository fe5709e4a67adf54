import { Classifier } from '@coursepulse/inference';
import { detectLanguage } from '@coursepulse/text';
import { documentOf } from './encoded.js';
import { OWN, SentimentLabeller, TAUGHT } from './labeller.js';
import { saveSentiment } from './model-format.js';
import { DEFAULT_RECIPE, trainEnsemble } from './train.js';
import { keywordFilter } from './tweets.js';

const encoder = Classifier.bundled(1);
const labeller = await SentimentLabeller.open(encoder);
afterAll(() => encoder.close());

const document = (kind, text) => documentOf(kind, { text, language: detectLanguage(text) });
const label = async (kind, text, binary) => (await labeller.label([document(kind, text)], binary))[0];

test.each([
  ['review', 'A wonderful course, I loved every lecture.', 'positive'],
  ['review', 'Terrible audio and useless quizzes.', 'negative'],
  ['review', 'The examples were helpful.', 'positive'],
  ['review', 'The examples weren’t helpful.', 'negative'],
  ['review', 'The course has six weeks. It starts in May.', 'neutral'],
  ['review', 'week three👎', 'negative'],
  ['review', 'finished the course :)', 'positive'],
  ['tweet', 'I hate online classes so much', 'negative'],
  ['tweet', 'So happy with my online class today!', 'positive'],
  ['post', 'Thank you, this was a great lesson!', 'positive'],
  ['post', 'Which formula applies to question 3?', 'neutral'],
])('the bundled %s model reads %j as %s', async (kind, text, sentiment) => {
  const { whole } = await label(kind, text);
  expect(whole).toMatchObject({ sentiment, sentiment_confidence: whole.sentiment_probabilities[sentiment] });
  expect(Object.values(whole.sentiment_votes)).toContain(sentiment);
});

test('each sentence has its own sentiment', async () => {
  const { sentences } = await label('review', 'The teacher is brilliant. The grader is broken and unfair.');
  expect(sentences.map(({ sentiment }) => sentiment)).toEqual(['positive', 'negative']);
});

test('other languages are unscored, and binary rules out neutral', async () => {
  expect((await label('review', 'El curso es muy malo y aburrido', true)).whole).toMatchObject({
    sentiment: 'unscored',
    sentiment_confidence: null,
  });
  const { negative, neutral, positive } = (await label('review', 'It has six weeks.', true)).whole
    .sentiment_probabilities;
  expect([neutral, negative + positive]).toEqual([0, expect.closeTo(1, 3)]);
});

test.each(['review', 'tweet', 'post'])("a %s's subject and code do not move its score", async (kind) => {
  const about = (subject, code) =>
    label(kind, `An ordinary ${subject} course. We call ${code} in ${subject}.`);
  const first = await about('Python', '`best()`');
  for (const subject of ['Excel', 'finance', 'psychology'])
    expect(await about(subject, 'process.kill(worst)')).toEqual(first);
});

test.each(['review', 'tweet', 'post'])(
  'a whole %s has the same labels with or without its sentences',
  async (kind) => {
    const documents = ['', 'Great!', 'Dull. Too long.', 'Muy malo todo el curso'].map((text) =>
      document(kind, text),
    );
    expect(await labeller.label(documents)).toMatchObject(await labeller.labelWholes(kind, documents));
  },
);

test('labels are the same alone and in a mixed batch, and scores from another encoder are not used', async () => {
  const documents = ['review', 'tweet', 'post'].flatMap((kind) =>
    ['', 'Great!', 'Dull. Too long.', 'Muy malo todo el curso'].map((text) => document(kind, text)),
  );
  const together = await labeller.label(
    documents.map((each) => ({ ...each, scores: [{}], encoder_model: 'older' })),
  );
  for (const [i, each] of documents.entries()) expect(await labeller.label([each])).toEqual([together[i]]);
});

test.each([
  [
    'My internet keeps dying in online class and I cannot afford a laptop',
    { relevant: true, aspects: ['cost', 'resources'] },
  ],
  [
    'Pay us to write your essay! DM for homework help #essay #OnlineClass',
    { relevant: false, irrelevant_reason: 'off_topic', aspects: [] },
  ],
  ['RT @ann: online class gives me so much anxiety', { relevant: false, irrelevant_reason: 'repost' }],
  ['Las clases en línea son muy aburridas para todos', { relevant: false, irrelevant_reason: 'language' }],
])('the tweet %j', async (text, expected) =>
  expect((await label('tweet', text)).tweet).toMatchObject(expected),
);

test('keywords match whole words in any case, and inside hashtags', () => {
  const wanted = keywordFilter(['Online class', 'zoom', 'c++']);
  const texts = [
    'my ONLINE  class!',
    '#OnlineClass again',
    "Zoom's down",
    'zooming by',
    'online classic',
    'class online',
  ];
  expect(texts.map(wanted)).toEqual([true, true, true, false, false, false]);
});

test('the encoder is spared the texts that a vote judges alone', async () => {
  const examples = ['positive', 'negative'].flatMap((sentiment) =>
    ['lab', 'quiz', 'talk', 'book'].map((noun) => ({
      text: `${sentiment === 'positive' ? 'wicked' : 'mid'} ${noun}`,
      sentiment,
      voices: {},
    })),
  );
  const { ensemble } = await trainEnsemble(
    examples,
    examples.map((_, i) => i % 2),
    { ...DEFAULT_RECIPE, classifiers: ['lr'], combine: 'vote' },
  );
  const model = saveSentiment({ name: TAUGHT, ensembles: { [OWN]: ensemble } }, '');
  const read = [];
  const watched = Object.assign(Object.create(encoder), {
    readSentences: (texts, wanted) => (read.push(...texts), encoder.readSentences(texts, wanted)),
  });
  const reviews = ['The exam is wicked', 'Muy malo todo el curso'].map((text) => document('review', text));
  const wholes = async (models) =>
    (await (await SentimentLabeller.open(watched, { models, keywords: [] })).label(reviews)).map(
      ({ whole }) => whole,
    );

  const alone = await wholes({ review: model, sentence: model });
  expect([alone.map(({ sentiment }) => sentiment), read]).toEqual([['positive', 'unscored'], []]);
  expect(await wholes({ review: model })).toEqual(alone);
  expect(read).toHaveLength(2);
});
