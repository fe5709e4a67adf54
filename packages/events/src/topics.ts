import type { Records } from './generated.js';

/** Every topic, and the record that it carries. */
export const TOPICS = {
  'raw.reviews': 'RawReview',
  'raw.tweets': 'RawTweet',
  'raw.posts': 'RawPost',
  'raw.attempts': 'RawAttempt',
  'text.clean': 'TextRecord',
  'text.topics': 'TextRecord',
  'text.posts': 'ScoredPost',
  'attempts.clean': 'Attempt',
  'labeled.reviews': 'LabeledReview',
  'labeled.tweets': 'LabeledTweet',
  'labeled.posts': 'LabeledPost',
  'labeled.attempts': 'LabeledAttempt',
  'learner.recommendations': 'LearnerRecommendations',
  'forum.interventions': 'ForumIntervention',
  'dead-letters': 'DeadLetter',
} as const satisfies Record<string, keyof Records>;

export type Topic = keyof typeof TOPICS;
export const TOPIC_NAMES = Object.keys(TOPICS) as Topic[];

/** The streams for subscribers. A person's records can be withdrawn from each. */
export const WITHDRAWN_TOPICS = [
  'labeled.reviews',
  'labeled.tweets',
  'labeled.posts',
  'labeled.attempts',
  'learner.recommendations',
  'forum.interventions',
] as const;
export type WithdrawnTopic = (typeof WITHDRAWN_TOPICS)[number];

export const KINDS = ['review', 'tweet', 'post', 'attempt'] as const;
export type Kind = (typeof KINDS)[number];
export type TextKind = Exclude<Kind, 'attempt'>;
export type RawTopic = `raw.${Kind}s`;

/** Anyone may write to a raw topic, so its records have no type until they are validated. */
export type RecordOf<T extends Topic> = T extends RawTopic ? unknown : Records[(typeof TOPICS)[T]];

export function rawTopicOf(kind: Kind): RawTopic {
  return `raw.${kind}s`;
}

export function isRawTopic(topic: Topic): topic is RawTopic {
  return topic.startsWith('raw.');
}
