import type { Settings } from '@coursepulse/core';
import type { Attempt, TextKind, TextRecord } from '@coursepulse/events';
import { Classifier } from '@coursepulse/inference';
import { MemoryTransport, type Outgoing, runWorker, type Worker } from '@coursepulse/stream';
import type { Warehouse } from '@coursepulse/warehouse';
import { Bookkeeper } from './bookkeeper.js';
import { activeForum } from './forum.js';
import { activeSentiment, activeTopicModel, activeTracingModels } from './models.js';
import type { Own } from './owner.js';
import type { Tally } from './tally.js';
import { forumCurator } from './workers/forum-curator.js';
import { knowledgeTracer } from './workers/knowledge-tracer.js';
import { preprocessor } from './workers/preprocessor.js';
import { sentimentScorer } from './workers/sentiment-scorer.js';
import { clickhouseSink } from './workers/sink.js';
import { topicClassifier } from './workers/topic-classifier.js';

/** Runs every worker in this process until the batches are used up and stored. `tally` follows along. */
export type Feed = (batches: AsyncIterable<Outgoing[]>, tally: Tally) => Promise<void>;

async function drive(batches: AsyncIterable<Outgoing[]>, workers: Worker[], tally: Tally): Promise<void> {
  const transport = new MemoryTransport();
  const stop = new AbortController();
  // A worker's failure surfaces through the transport.
  const running = Promise.allSettled(workers.map((worker) => runWorker(worker, transport, stop.signal)));
  try {
    for await (const batch of batches) {
      tally.read += batch.length;
      await transport.publish(batch);
    }
  } finally {
    // Even if a file turns out to be unreadable, the rows that were taken from it are stored.
    await transport.drained().finally(async () => {
      stop.abort();
      await running;
    });
  }
}

/** Loads the store's models, which serve every feed until `own` closes them. Feeds must not overlap. */
export async function openEmbedded(warehouse: Warehouse, settings: Settings, own: Own): Promise<Feed> {
  const encoder = own(Classifier.bundled(settings.COURSEPULSE_THREADS));
  const topics = await activeTopicModel(settings.COURSEPULSE_THREADS, warehouse, encoder);
  own(topics.model);
  const sentiment = await activeSentiment(encoder, warehouse);
  own(sentiment.labeller);
  const forum = own(await activeForum(encoder, settings, warehouse));
  const tracing = await activeTracingModels(warehouse);
  const generationOf = (record: TextRecord | Attempt): number => {
    if (!('kind' in record)) return tracing(record.context).generation;
    return Math.max(
      record.kind === 'review' ? topics.generation : 0,
      record.kind === 'post' ? forum.generation(record.context) : 0,
      sentiment.generations[record.kind as TextKind],
    );
  };

  const first = await preprocessor(warehouse, settings.COURSEPULSE_PSEUDONYM_KEY);
  // Files are a backfill, so the curator gets no webhook.
  const middle = [
    topicClassifier(encoder, topics),
    sentimentScorer(sentiment),
    forumCurator(forum),
    knowledgeTracer(warehouse, tracing),
  ];
  const last = clickhouseSink(warehouse);
  return (batches, tally) => {
    const books = new Bookkeeper(warehouse, tally, generationOf);
    const admitting: typeof first = {
      ...first,
      async process(batch, publish) {
        const { outputs, rejections } = await first.process(batch, publish);
        return { outputs: await books.admit(outputs), rejections };
      },
    };
    const counting: typeof last = {
      ...last,
      async process(batch, publish) {
        const result = await last.process(batch, publish);
        books.written(batch);
        return result;
      },
    };
    return drive(batches, [admitting, ...middle, counting], tally);
  };
}
