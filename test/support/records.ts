import { digest } from '@coursepulse/events';

export const context = { org_id: '', source: '', course_id: 'course', cohort: '', attributes: {} };

export function attempt(id, { learner = 'ann', revision = 0, deleted = false, ...fields } = {}) {
  return {
    envelope: {
      id: digest(learner, id),
      version: { revision, generation: 0, trace: 0 },
      subject: digest(learner),
      deleted,
    },
    context,
    attempt_id: String(id),
    learner_id: learner,
    exercise_id: 'e1',
    skills: ['algebra'],
    correct: 1,
    attempted_at: null,
    sequence: null,
    ...fields,
  };
}

/** An exact time, so many minutes into a day. */
export const minute = (count) => Date.UTC(2026, 0, 5, 9, count);

const PROBABILITIES = {
  positive: { positive: 1, negative: 0 },
  negative: { positive: 0, negative: 1 },
  neutral: { positive: 0, negative: 0 },
  unscored: {},
};

/** A labelled review. Each sentence is `[topic, sentiment, text]`, and the first gives the review its sentiment. */
export function review(id, sentences, { course = 'course', revision = 1, deleted = false, ...fields } = {}) {
  const labels = (sentiment = 'unscored') => ({
    sentiment,
    sentiment_confidence: 1,
    sentiment_probabilities: PROBABILITIES[sentiment],
    sentiment_votes: {},
  });
  return {
    envelope: {
      id: digest(course, id),
      version: { revision, generation: 0, trace: 0 },
      subject: null,
      deleted,
    },
    context: { ...context, course_id: course },
    ...{
      review_id: String(id),
      author_id: '',
      created_at: null,
      text: '',
      language: 'en',
      discipline: '',
      rating: null,
    },
    ...{ topic_model: '', sentence_model: '', sentiment_model: '', ...labels(sentences[0]?.[1]) },
    sentences: sentences.map(([topic, sentiment, text = `On ${topic}.`]) => ({
      start: 0,
      end: 0,
      text,
      language: 'en',
      topic,
      topic_confidence: 1,
      other_topics: [],
      ...labels(sentiment),
    })),
    ...fields,
  };
}

/** Noon of a Monday, so many weeks after 5 January 2026. */
export const week = (count) => Date.UTC(2026, 0, 5 + 7 * count, 12);
