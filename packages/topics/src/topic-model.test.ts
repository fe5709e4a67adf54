import { Classifier, Encoder } from '@coursepulse/inference';
import { loadHead, saveHead } from './head.js';
import { TopicModel } from './topic-model.js';
import { trainTopicHead } from './train.js';

const encoder = new Encoder(1);
const bundled = TopicModel.of(Classifier.bundled(2));
afterAll(() => Promise.all([encoder.close(), bundled.close()]));

const classify = (model, texts) => model.classify(texts.map((text) => ({ text, language: 'en' })));
const topicsOf = async (model, texts) => (await classify(model, texts)).map(({ topic }) => topic);
const examples = [
  ...['The soup was cold.', 'Lunch is tasty.', 'More vegetarian meals, please.'].map((text) => ({
    text,
    topic: 'food',
  })),
  ...['The bus is always late.', 'There is nowhere to park.', 'Trains stop too early.'].map((text) => ({
    text,
    topic: 'travel',
  })),
];

test('the bundled model knows the course topics', async () => {
  const texts = [
    'The professor explains everything patiently.',
    'The quizzes were graded unfairly.',
    'The audio in the videos is too quiet.',
  ];
  expect(await topicsOf(bundled, texts)).toEqual(['instructor', 'assessment', 'platforms_and_tools']);
});

test('a sentence gets the same label and confidence alone and in any batch', async () => {
  const words = ['quiz', 'was', 'hard', '😍', 'lovely', 'forum', 'video', 'the'];
  const texts = Array.from({ length: 400 }, (_, i) =>
    Array.from(
      { length: 1 + (i % 17) ** (i % 50 ? 1 : 2) },
      (_, j) => words[(i * 7 + j * (i + 1) + (i >> 3)) % 8],
    ).join(' '),
  );
  const together = await classify(bundled, texts);
  expect(await classify(bundled, texts.toReversed())).toEqual(together.toReversed());
  for (let i = 0; i < texts.length; i += 5)
    expect(await classify(bundled, [texts[i]])).toEqual([together[i]]);
});

test('what follows the token limit counts', async () => {
  const start = 'So, well, anyway, here it is. '.repeat(15);
  const ends = ['The quizzes were graded unfairly. ', 'The audio in the videos is too quiet. '];
  expect(
    await topicsOf(
      bundled,
      ends.map((end) => start + end.repeat(80)),
    ),
  ).toEqual(['assessment', 'platforms_and_tools']);
});

test('a sentence in another language gets no topic', async () => {
  expect(await bundled.classify([{ text: 'Muy bueno', language: 'es' }])).toEqual([
    { topic: null, topic_confidence: null, other_topics: [] },
  ]);
});

test('a few examples teach a new taxonomy, the same way each time', async () => {
  const { file, heldOutF1 } = await trainTopicHead(encoder, examples);
  const model = TopicModel.fromHead(file, 1);
  expect(
    await topicsOf(model, ['I liked the pasta.', 'My commute takes hours.']).finally(() => model.close()),
  ).toEqual(['food', 'travel']);
  expect(heldOutF1).toBeNull();
  expect((await trainTopicHead(encoder, examples)).file).toEqual(file);
});

test('refuses a single topic, and a head that was fitted to another encoder', async () => {
  await expect(trainTopicHead(encoder, examples.slice(0, 3))).rejects.toThrow('2 to 200 different topics');
  const head = loadHead((await trainTopicHead(encoder, examples)).file);
  expect(() => TopicModel.fromHead(saveHead({ ...head, encoder: 'other' }), 1)).toThrow(
    'trained on the encoder other',
  );
});
