import { Encoder } from '@coursepulse/inference';
import { loadHead, saveHead } from './head.js';
import { TopicModel } from './topic-model.js';
import { trainTopicHead } from './train.js';

const encoder = new Encoder(1);
afterAll(() => encoder.close());

const topicsOf = async (model, texts) =>
  (await model.classify(texts.map((text) => ({ text, language: 'en' })))).map(({ topic }) => topic);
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

test('the bundled head knows the course topics', async () => {
  const texts = [
    'The professor explains everything patiently.',
    'The quizzes were graded unfairly.',
    'The audio in the videos is too quiet.',
  ];
  expect(await topicsOf(new TopicModel(encoder), texts)).toEqual([
    'instructor',
    'assessment',
    'platforms_and_tools',
  ]);
});

test('a sentence in another language gets no topic', async () => {
  expect(await new TopicModel(encoder).classify([{ text: 'Muy bueno', language: 'es' }])).toEqual([
    { topic: null, topic_confidence: null },
  ]);
});

test('a few examples teach a new taxonomy, the same way each time', async () => {
  const { file, heldOutF1 } = await trainTopicHead(encoder, examples);
  expect(
    await topicsOf(new TopicModel(encoder, file), ['I liked the pasta.', 'My commute takes hours.']),
  ).toEqual(['food', 'travel']);
  expect(heldOutF1).toBeNull();
  expect((await trainTopicHead(encoder, examples)).file).toEqual(file);
});

test('refuses a single topic, and a head that was fitted to another encoder', async () => {
  await expect(trainTopicHead(encoder, examples.slice(0, 3))).rejects.toThrow('2 to 200 different topics');
  const head = loadHead((await trainTopicHead(encoder, examples)).file);
  expect(() => new TopicModel(encoder, saveHead({ ...head, encoder: 'other' }))).toThrow(
    'trained on the encoder other',
  );
});
