import type { TextKind, TextRecord } from '@coursepulse/events';
import type { Labels } from '@coursepulse/sentiment';
import type { Outgoing, Worker } from '@coursepulse/stream';
import { stamped } from '../generations.js';
import type { ActiveSentiment } from '../models.js';

function labelled(record: TextRecord, labels: Labels, generation: number): Outgoing {
  const { source_id: id, context, author_id, created_at, text, language, discipline } = record;
  const envelope = stamped(record.envelope, generation);
  const key = envelope.id;
  const common = { envelope, context, author_id, created_at, text, language, ...labels.whole };

  switch (record.kind as TextKind) {
    case 'tweet':
      return { topic: 'labeled.tweets', key, value: { tweet_id: id, ...common, ...labels.tweet! } };
    case 'post': {
      const { thread_id, parent_id, author_role, scores, encoder_model } = record;
      return {
        topic: 'text.posts',
        key,
        value: {
          post_id: id,
          discipline,
          thread_id,
          parent_id,
          author_role,
          scores,
          encoder_model,
          ...common,
        },
      };
    }
    case 'review': {
      const sentences = record.sentences.map((sentence, i) => ({ ...sentence, ...labels.sentences[i] }));
      const [{ rating, topic_model }, { sentence_model }] = [record, labels];
      return {
        topic: 'labeled.reviews',
        key,
        value: { review_id: id, discipline, rating, sentences, topic_model, sentence_model, ...common },
      };
    }
  }
}

/** Scores each text, and each review sentence, from its words alone. Ratings play no part. */
export function sentimentScorer({ labeller, generations }: ActiveSentiment): Worker<'text.topics'> {
  const known = ({ value }: { value: TextRecord }): boolean => Object.hasOwn(generations, value.kind);
  return {
    name: 'sentiment-scorer',
    inputs: ['text.topics'],
    batchSize: 2_000,
    async process(batch) {
      const records = batch.filter(known).map(({ value }) => value);
      const labels = await labeller.label(records);
      return {
        outputs: records.map((record, i) =>
          labelled(record, labels[i]!, generations[record.kind as TextKind]),
        ),
        rejections: batch
          .filter((delivery) => !known(delivery))
          .map((of) => ({ of, reason: 'kind must be review, tweet or post' })),
      };
    },
  };
}
