import type { TextKind, TextRecord } from '@coursepulse/events';
import { SentimentModel } from '@coursepulse/sentiment';
import type { Outgoing, Rejection, Worker } from '@coursepulse/stream';
import { BUNDLED_GENERATION, stamped } from '../generations.js';

function label(record: TextRecord, kind: TextKind, model: SentimentModel): Outgoing {
  const { source_id: id, context, author_id, created_at, text, language, discipline } = record;
  const envelope = stamped(record.envelope, BUNDLED_GENERATION);
  const key = envelope.id;
  const common = { envelope, context, author_id, created_at, text, language, ...model.score(record) };

  switch (kind) {
    case 'tweet':
      return { topic: 'labeled.tweets', key, value: { tweet_id: id, ...common } };
    case 'post': {
      const { thread_id, parent_id, author_role } = record;
      return {
        topic: 'labeled.posts',
        key,
        value: { post_id: id, discipline, thread_id, parent_id, author_role, ...common },
      };
    }
    case 'review': {
      const sentences = record.sentences.map((sentence) => {
        const { sentiment, sentiment_confidence } = sentence.text === text ? common : model.score(sentence);
        return { ...sentence, sentiment, sentiment_confidence };
      });
      const { rating, topic_model } = record;
      return {
        topic: 'labeled.reviews',
        key,
        value: { review_id: id, discipline, rating, sentences, topic_model, ...common },
      };
    }
  }
}

/** Scores each text, and each review sentence, from its words alone. Ratings play no part. */
export function sentimentScorer(): Worker<'text.topics'> {
  const models = new Map(
    (['review', 'tweet', 'post'] as const).map((kind) => [kind, SentimentModel.bundled(kind)]),
  );
  return {
    name: 'sentiment-scorer',
    inputs: ['text.topics'],
    batchSize: 2_000,
    process(batch) {
      const outputs: Outgoing[] = [];
      const rejections: Rejection[] = [];
      for (const delivery of batch) {
        const kind = delivery.value.kind as TextKind;
        const model = models.get(kind);
        if (model) outputs.push(label(delivery.value, kind, model));
        else rejections.push({ of: delivery, reason: 'kind must be review, tweet or post' });
      }
      return { outputs, rejections };
    },
  };
}
