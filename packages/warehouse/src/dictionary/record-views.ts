import type { View } from './views.js';

/** Views that are exact at every moment, and keep the sources' course ids. */
export const RECORD_VIEWS: Record<string, View> = {
  reviews: { row: 'review' },
  review_sentences: {
    row: 'sentence of a review',
    columns: {
      record_id: "The review's.",
      position: 'Place in the review, from 1.',
      topic: 'One of the ten topics, or of your own taxonomy. NULL where the model cannot read the sentence.',
      topic_confidence: 'Calibrated probability of that topic.',
      other_topics: "Further topics with a probability of at least 0.25, or your model's threshold.",
      span_start: "Offset into the review's text, in code points from 0.",
      span_end: 'Offset just past the sentence.',
    },
  },
  tweets: {
    row: 'tweet',
    columns: {
      relevant: 'Whether it gives a view on online learning. NULL for a tweet that 0.1.0 labelled.',
      irrelevant_reason: 'Why it is not relevant, or empty.',
      aspects: 'What a relevant tweet speaks of.',
    },
  },
  tweet_aspects: {
    row: 'course, day and aspect of relevant tweets',
    columns: { day: 'In UTC. NULL for undated tweets.' },
  },
  attempts: {
    row: 'attempt',
    columns: {
      correct: 'Credit, 0 to 1.',
      predicted: 'Chance of a correct answer, estimated before the answer was seen.',
      fallback:
        'Why Elo alone made the prediction: no model, unseen skill or unseen exercise. Otherwise empty.',
    },
  },
  mastery: { row: 'learner, course and skill' },
  mastery_history: {
    row: 'attempt and skill',
    columns: { mastery: 'Chance of getting a typical exercise of the skill right, after this attempt.' },
  },
  mastery_as_of: {
    row: "learner, course and skill, from the dated attempts up to a moment: `mastery_as_of(moment = '2026-02-01')`. Its columns are those of `mastery`",
  },
  recommendations: {
    row: 'learner and recommended exercise',
    columns: {
      rank: "Place in the learner's list, from 1.",
      predicted: "Chance of success, by the blend of the learner's and similar learners' knowledge.",
      reason: 'Why it was chosen.',
    },
  },
  dead_letters: {
    row: 'rejected record',
    columns: {
      worker: "importer for a row of a file, or else the worker's name.",
      topic: 'The Kafka topic that it was on, or meant for.',
      position: 'file:line, or topic:partition:offset.',
      reason: 'Why it was rejected.',
      payload: 'Its first 4,096 bytes, masked.',
      payload_size: 'Its whole size in bytes.',
      payload_digest: 'A digest of all its bytes.',
      rejected_at: 'When it was rejected.',
      id: 'Names it to `dead-letters replay`.',
      replayed: 'Whether it has been sent again, and not been rejected since.',
    },
  },
  courses: {
    row: 'course of the catalogue',
    columns: { title: 'Title.', aliases: 'Ids that other sources give it.' },
  },
  criterion_weights: {
    row: 'criterion of course evaluation',
    columns: {
      criterion: 'A topic, other_topics, forum_confusion or learning_progress.',
      weight: 'Its AHP weight. They sum to 1.',
    },
  },
};
