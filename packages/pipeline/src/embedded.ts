import type { Settings } from '@coursepulse/core';
import type { TextKind } from '@coursepulse/events';
import { Classifier } from '@coursepulse/inference';
import { MemoryTransport, type Outgoing, runWorker, type Worker } from '@coursepulse/stream';
import type { Warehouse } from '@coursepulse/warehouse';
import { Bookkeeper } from './bookkeeper.js';
import { activeForum } from './forum.js';
import { activeSentiment, activeTopicModel, activeTracingModels } from './models.js';
import { type Own, owning } from './owner.js';
import type { Tally } from './tally.js';
import { forumCurator } from './workers/forum-curator.js';
import { knowledgeTracer } from './workers/knowledge-tracer.js';
import { preprocessor } from './workers/preprocessor.js';
import { sentimentScorer } from './workers/sentiment-scorer.js';
import { clickhouseSink } from './workers/sink.js';
import { topicClassifier } from './workers/topic-classifier.js';

async function allWorkers(
  warehouse: Warehouse,
  settings: Settings,
  tally: Tally,
  own: Own,
): Promise<Worker[]> {
  const encoder = own(Classifier.bundled(settings.COURSEPULSE_THREADS));
  const topics = await activeTopicModel(settings.COURSEPULSE_THREADS, warehouse, encoder);
  own(topics.model);
  const sentiment = await activeSentiment(encoder, warehouse);
  own(sentiment.labeller);
  const forum = own(await activeForum(encoder, settings, warehouse));
  const tracing = await activeTracingModels(warehouse);
  const books = new Bookkeeper(warehouse, tally, (record) => {
    if (!('kind' in record)) return tracing(record.context).generation;
    return Math.max(
      record.kind === 'review' ? topics.generation : 0,
      record.kind === 'post' ? forum.generation(record.context) : 0,
      sentiment.generations[record.kind as TextKind],
    );
  });

  const first = await preprocessor(warehouse, settings.COURSEPULSE_PSEUDONYM_KEY);
  const last = clickhouseSink(warehouse);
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
  return [
    admitting,
    topicClassifier(encoder, topics),
    sentimentScorer(sentiment),
    // Files are a backfill, so it gets no webhook.
    forumCurator(forum),
    knowledgeTracer(warehouse, tracing),
    counting,
  ];
}

async function feed(batches: AsyncIterable<Outgoing[]>, workers: Worker[], tally: Tally): Promise<void> {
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

/** Runs every worker in this process until the batches are used up and stored. `tally` follows along. */
export function runEmbedded(
  batches: AsyncIterable<Outgoing[]>,
  warehouse: Warehouse,
  settings: Settings,
  tally: Tally,
): Promise<void> {
  return owning(async (own) => feed(batches, await allWorkers(warehouse, settings, tally, own), tally));
}
