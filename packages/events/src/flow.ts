import { KINDS, rawTopicOf, type Topic, WITHDRAWN_TOPICS } from './topics.js';

/** What each worker reads and writes, in the order of the chain. Any of them may also write `dead-letters`. */
export const FLOW = {
  preprocessor: { reads: KINDS.map(rawTopicOf), writes: ['text.clean', 'attempts.clean'] },
  'topic-classifier': { reads: ['text.clean'], writes: ['text.topics'] },
  'sentiment-scorer': { reads: ['text.topics'], writes: ['labeled.reviews', 'labeled.tweets', 'text.posts'] },
  'forum-curator': { reads: ['text.posts'], writes: ['labeled.posts', 'forum.interventions'] },
  'knowledge-tracer': { reads: ['attempts.clean'], writes: ['labeled.attempts', 'learner.recommendations'] },
  // It writes the withdrawals of forgotten people's records.
  'clickhouse-sink': { reads: [...WITHDRAWN_TOPICS, 'dead-letters'], writes: [...WITHDRAWN_TOPICS] },
} satisfies Record<string, { reads: Topic[]; writes: Topic[] }>;

export type WorkerName = keyof typeof FLOW;
export const WORKER_NAMES = Object.keys(FLOW) as WorkerName[];
