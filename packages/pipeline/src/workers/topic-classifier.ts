import type { TextRecord } from '@coursepulse/events';
import type { Outgoing, Worker } from '@coursepulse/stream';
import type { TopicModel } from '@coursepulse/topics';
import { type Active, stamped } from '../generations.js';

/** Gives each review sentence its topic. Tweets and posts pass through. */
export function topicClassifier({ model, generation }: Active<TopicModel>): Worker<'text.clean'> {
  return {
    name: 'topic-classifier',
    inputs: ['text.clean'],
    batchSize: 500,
    async process(batch) {
      const labels = await model.classify(batch.flatMap(({ value }) => value.sentences));
      let next = 0;
      const label = (review: TextRecord): TextRecord => ({
        ...review,
        envelope: stamped(review.envelope, generation),
        sentences: review.sentences.map((sentence) => ({ ...sentence, ...labels[next++] })),
        topic_model: model.version,
      });
      return {
        outputs: batch.map(({ value }): Outgoing => ({
          topic: 'text.topics',
          key: value.envelope.id,
          value: value.kind === 'review' ? label(value) : value,
        })),
      };
    },
  };
}
