import type { TextRecord } from '@coursepulse/events';
import type { Classifier } from '@coursepulse/inference';
import { headsOf, isReview, partsOf, SENTIMENT_OUTPUT } from '@coursepulse/sentiment/documents';
import type { Outgoing, Worker } from '@coursepulse/stream';
import { TOPIC_OUTPUT, type TopicModel } from '@coursepulse/topics';
import { type Active, stamped } from '../generations.js';

/**
 * Runs the bundled cascade over every text and passes its scores on, and gives each review sentence its topic. With
 * the bundled topic model, one pass does both.
 */
export function topicClassifier(
  encoder: Classifier,
  { model, generation }: Active<TopicModel>,
): Worker<'text.clean'> {
  const onePass = model.version === encoder.version;
  return {
    name: 'topic-classifier',
    inputs: ['text.clean'],
    batchSize: 500,
    async process(batch) {
      const records = batch.map(({ value }) => value);
      const parts = records.filter(isReview).flatMap(partsOf);
      const sentences = records.flatMap((record) => record.sentences);
      const scores = onePass
        ? await encoder.readSentences([...parts, ...sentences], [SENTIMENT_OUTPUT, TOPIC_OUTPUT])
        : undefined;
      const labels = scores
        ? scores.slice(parts.length).map((each) => model.label(each?.[TOPIC_OUTPUT]))
        : await model.classify(sentences);
      const heads = await headsOf(encoder, records, scores);

      let next = 0;
      const withTopics = (review: TextRecord): TextRecord => ({
        ...review,
        envelope: stamped(review.envelope, generation),
        sentences: review.sentences.map((sentence) => ({ ...sentence, ...labels[next++] })),
        topic_model: model.version,
      });
      return {
        outputs: records.map((record, i): Outgoing => ({
          topic: 'text.topics',
          key: record.envelope.id,
          value: {
            ...(record.kind === 'review' ? withTopics(record) : record),
            scores: heads[i]!,
            encoder_model: encoder.version,
          },
        })),
      };
    },
  };
}
