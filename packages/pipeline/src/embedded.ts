import type { Settings } from '@coursepulse/core';
import { MemoryTransport, type Outgoing, runWorker, type Worker } from '@coursepulse/stream';
import type { TopicModel } from '@coursepulse/topics';
import type { Warehouse } from '@coursepulse/warehouse';
import { Bookkeeper } from './bookkeeper.js';
import { type Active, BUNDLED_GENERATION } from './generations.js';
import { activeTopicModel, activeTracingModels } from './models.js';
import type { Tally } from './tally.js';
import { knowledgeTracer } from './workers/knowledge-tracer.js';
import { preprocessor } from './workers/preprocessor.js';
import { sentimentScorer } from './workers/sentiment-scorer.js';
import { clickhouseSink } from './workers/sink.js';
import { topicClassifier } from './workers/topic-classifier.js';

async function allWorkers(
  warehouse: Warehouse,
  topics: Active<TopicModel>,
  settings: Settings,
  tally: Tally,
): Promise<Worker[]> {
  const tracing = await activeTracingModels(warehouse);
  const books = new Bookkeeper(warehouse, tally, (record) => {
    if (!('kind' in record)) return tracing(record.context).generation;
    return record.kind === 'review' ? topics.generation : BUNDLED_GENERATION;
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
    topicClassifier(topics),
    sentimentScorer(),
    knowledgeTracer(warehouse, tracing),
    counting,
  ];
}

/** Runs every worker in this process until the batches are used up and stored. `tally` follows along. */
export async function runEmbedded(
  batches: AsyncIterable<Outgoing[]>,
  warehouse: Warehouse,
  settings: Settings,
  tally: Tally,
): Promise<void> {
  const topics = await activeTopicModel(settings.COURSEPULSE_THREADS, warehouse);
  const transport = new MemoryTransport();
  const stop = new AbortController();
  const workers = await allWorkers(warehouse, topics, settings, tally).catch(async (error: unknown) => {
    await topics.model.close();
    throw error;
  });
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
      await topics.model.close();
    });
  }
}
