import { SentimentModel } from './sentiment-model.js';
import { trainScorer } from './train.js';

const english = (text) => ({ text, language: 'en' });
const reviews = SentimentModel.bundled('review');

test.each([
  ['review', 'A wonderful course, I loved every lecture.', 'positive'],
  ['review', 'Terrible audio and useless quizzes.', 'negative'],
  ['review', 'The examples were helpful.', 'positive'],
  ['review', 'The examples weren’t helpful.', 'negative'],
  ['tweet', 'I hate online classes so much', 'negative'],
  ['tweet', 'So happy with my online class today!', 'positive'],
  ['post', 'Thank you, this was a great lesson!', 'positive'],
  ['post', 'Which formula applies to question 3?', 'neutral'],
])('the bundled %s model reads %j as %s', (kind, text, sentiment) => {
  const label = SentimentModel.bundled(kind).score(english(text));
  expect(label).toMatchObject({ sentiment, sentiment_confidence: label.sentiment_probabilities[sentiment] });
});

test('other languages are unscored, and binary rules out neutral', () => {
  expect(reviews.score({ text: 'Muy malo', language: 'es' }, true)).toMatchObject({
    sentiment: 'unscored',
    sentiment_confidence: null,
  });
  const { negative, neutral, positive } = reviews.score(
    english('It has six weeks.'),
    true,
  ).sentiment_probabilities;
  expect([neutral, negative + positive]).toEqual([0, expect.closeTo(1, 3)]);
});

test("a course's subject does not move the score", () => {
  expect(reviews.score(english('A course on Python'))).toEqual(reviews.score(english('A course on finance')));
});

test('a trained model learns its examples', () => {
  const words = { negative: 'blorp', neutral: 'zin', positive: 'quaff' };
  const examples = Object.entries(words).map(([sentiment, word]) => ({
    text: `it was ${word}`,
    sentiment,
    weight: 1,
  }));
  const model = new SentimentModel(trainScorer(examples, 10));
  expect(Object.values(words).map((word) => model.score(english(`so ${word}`)).sentiment)).toEqual(
    Object.keys(words),
  );
});
