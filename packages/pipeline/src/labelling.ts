import type { Course, Settings } from '@coursepulse/core';
import type { Kind } from '@coursepulse/events';
import { Classifier } from '@coursepulse/inference';
import { MemoryTransport, type Outgoing, runWorker, type Worker } from '@coursepulse/stream';
import type { Warehouse } from '@coursepulse/warehouse';
import { activeForum } from './forum.js';
import { activeSentiment, activeTopicModel, activeTracingModels } from './models.js';
import type { Own } from './owner.js';
import { forumCurator } from './workers/forum-curator.js';
import { knowledgeTracer } from './workers/knowledge-tracer.js';
import { sentimentScorer } from './workers/sentiment-scorer.js';
import { topicClassifier } from './workers/topic-classifier.js';

export type GenerationOf = (kind: Kind, course: Course) => number;

/** The workers between the preprocessor and the sink, with a store's active models. */
export interface Labelling {
  workers: Worker[];
  /** The generation that a record would be labelled with now. */
  generationOf: GenerationOf;
}

export async function openLabelling(warehouse: Warehouse, settings: Settings, own: Own): Promise<Labelling> {
  const encoder = own(Classifier.bundled(settings.COURSEPULSE_THREADS));
  const topics = await activeTopicModel(settings.COURSEPULSE_THREADS, warehouse, encoder);
  own(topics.model);
  const sentiment = await activeSentiment(encoder, warehouse);
  own(sentiment.labeller);
  const forum = own(await activeForum(encoder, settings, warehouse));
  const tracing = await activeTracingModels(warehouse);
  return {
    // Files and relabelling are backfills, so the curator gets no webhook.
    workers: [
      topicClassifier(encoder, topics),
      sentimentScorer(sentiment),
      forumCurator(forum),
      knowledgeTracer(warehouse, tracing),
    ],
    generationOf: (kind, course) =>
      kind === 'attempt'
        ? tracing(course).generation
        : sentiment.generations[kind] +
          (kind === 'review' ? topics.generation : kind === 'post' ? forum.generation(course) : 0),
  };
}

/** Runs the workers in this process until the batches are used up, with all that they led to. */
export async function drive(
  batches: AsyncIterable<Outgoing[]> | Iterable<Outgoing[]>,
  workers: Worker[],
): Promise<void> {
  const transport = new MemoryTransport();
  const stop = new AbortController();
  // A worker's failure surfaces through the transport.
  const running = Promise.allSettled(workers.map((worker) => runWorker(worker, transport, stop.signal)));
  try {
    for await (const batch of batches) await transport.publish(batch);
  } finally {
    // Even if a file turns out to be unreadable, the rows that were taken from it are stored.
    await transport.drained().finally(async () => {
      stop.abort();
      await running;
    });
  }
}
