import type {
  Attempt,
  DeadLetter,
  Enveloped,
  ForumIntervention,
  LabeledPost,
  LabeledReview,
  LabeledTweet,
  LabeledAttempt,
  LearnerRecommendations,
} from '@coursepulse/events';

/** A table's columns, and how to get each from a record. */
export type Columns<Item> = Record<string, (record: Item) => unknown>;

/** Columns that hold the field of the same name. */
function fields<Item>(...names: (keyof Item & string)[]): Columns<Item> {
  return Object.fromEntries(names.map((name) => [name, (record: Item) => record[name]]));
}

/** ClickHouse could read a bare number as seconds. */
function sqlTime(time: number | null): string | null {
  return time === null ? null : new Date(time).toISOString().slice(0, -1);
}

const IDENTITY: Columns<Enveloped> = {
  id: ({ envelope }) => envelope.id,
  revision: ({ envelope }) => envelope.version.revision,
  subject: ({ envelope }) => envelope.subject ?? '',
  deleted: ({ envelope }) => envelope.deleted,
  org_id: ({ context }) => context.org_id,
  source: ({ context }) => context.source,
  course_id: ({ context }) => context.course_id,
  cohort: ({ context }) => context.cohort,
  attributes: ({ context }) => context.attributes,
};

const LABELLING: Columns<Enveloped> = {
  generation: ({ envelope }) => envelope.version.generation,
  trace: ({ envelope }) => envelope.version.trace,
};

const TEXT: Columns<Pick<LabeledTweet, keyof LabeledTweet & keyof LabeledPost>> = {
  ...IDENTITY,
  ...LABELLING,
  ...fields('author_id', 'text', 'language'),
  ...fields(
    'sentiment',
    'sentiment_confidence',
    'sentiment_probabilities',
    'sentiment_votes',
    'sentiment_model',
  ),
  created_at: ({ created_at }) => sqlTime(created_at),
};

export const ATTEMPT: Columns<Attempt> = {
  ...IDENTITY,
  ...fields('attempt_id', 'learner_id', 'exercise_id', 'skills', 'correct', 'sequence'),
  attempted_at: ({ attempted_at }) => sqlTime(attempted_at),
};

export const LABELED_REVIEW: Columns<LabeledReview> = {
  ...TEXT,
  ...fields('review_id', 'discipline', 'rating', 'topic_model', 'sentence_model'),
  sentences: ({ sentences }) =>
    sentences.map(
      ({ start, end, text, language, topic, topic_confidence, sentiment, sentiment_confidence }) => ({
        start,
        end,
        text,
        language,
        topic,
        topic_confidence,
        sentiment,
        sentiment_confidence,
      }),
    ),
  sentence_probabilities: ({ sentences }) =>
    sentences.map(({ sentiment_probabilities }) => sentiment_probabilities),
  sentence_votes: ({ sentences }) => sentences.map(({ sentiment_votes }) => sentiment_votes),
  other_topics: ({ sentences }) => sentences.map(({ other_topics }) => other_topics),
};
export const LABELED_TWEET: Columns<LabeledTweet> = {
  ...TEXT,
  ...fields('tweet_id', 'relevant', 'irrelevant_reason', 'aspects'),
};
export const LABELED_POST: Columns<LabeledPost> = {
  ...TEXT,
  ...fields('post_id', 'discipline', 'thread_id', 'parent_id', 'author_role'),
  ...fields('question', 'answer', 'opinion', 'confusion', 'urgency', 'staff_needed', 'urgency_1_7'),
  ...fields('question_probability', 'answer_probability', 'opinion_probability', 'confusion_probability'),
  ...fields('urgency_probability', 'staff_needed_probability', 'needs_response', 'priority'),
  ...fields('forum_confidence', 'from_staff', 'second_voice', 'forum_model'),
};
export const INTERVENTION: Columns<ForumIntervention> = {
  ...IDENTITY,
  ...LABELLING,
  ...fields('post_id', 'thread_id', 'action', 'reason', 'priority', 'confidence'),
  ...fields('reply', 'sources', 'related'),
  created_at: ({ created_at }) => sqlTime(created_at),
};
export const LABELED_ATTEMPT: Columns<LabeledAttempt> = {
  ...ATTEMPT,
  ...LABELLING,
  ...fields('position', 'predicted', 'mastery', 'tracing_model', 'fallback'),
};
export const RECOMMENDATIONS: Columns<LearnerRecommendations> = {
  ...IDENTITY,
  ...LABELLING,
  ...fields('learner_id', 'exercises', 'tracing_model'),
};

export const DEAD_LETTER: Columns<DeadLetter> = {
  ...fields('id', 'worker', 'topic', 'position', 'reason', 'payload_size', 'payload_digest'),
  payload: ({ payload }) => payload.toString(),
  rejected_at: ({ rejected_at }) => sqlTime(rejected_at),
};

export function valuesOf<Item>(columns: Columns<Item>): (record: Item) => unknown[] {
  const getters = Object.values(columns);
  return (record) => getters.map((get) => get(record));
}
