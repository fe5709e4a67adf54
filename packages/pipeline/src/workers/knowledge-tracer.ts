import { LRUCache } from 'lru-cache';
import { groupBy } from '@coursepulse/core';
import type { Attempt } from '@coursepulse/events';
import type { Outgoing, Worker } from '@coursepulse/stream';
import { Learner, type Traced } from '@coursepulse/tracing';
import { appendToLog, readLogs, type Warehouse } from '@coursepulse/warehouse';
import type { TracingModels } from '../models.js';

const CACHE_BYTES = 400_000_000;
/** Learners rebuilt at once. Their whole logs are in memory together. */
const REBUILD_GROUP = 250;
/** One late attempt can bring back a whole log, so results are handed on whenever this many are waiting. */
const RESULTS_IN_HAND = 20_000;

function learnerKey({ envelope, context }: Attempt): string {
  return `${envelope.subject ?? ''}${context.course_id}`;
}

/**
 * Predicts each answer and tracks mastery. The truth is the attempt log in ClickHouse, written before any
 * result is published. Learner state is only a cache of it.
 */
export function knowledgeTracer(
  warehouse: Warehouse,
  models: TracingModels,
  cacheBytes: number = CACHE_BYTES,
): Worker<'attempts.clean'> {
  const cache = new LRUCache<string, Learner>({ maxSize: cacheBytes });

  function keep(key: string, learner: Learner): void {
    // The cache takes a new size only with a new entry.
    cache.delete(key);
    cache.set(key, learner, { size: learner.bytes });
  }

  /** `learners` holds the batch's attempts of each learner, all in one course. */
  async function rebuild(course: string, learners: Attempt[][]): Promise<Traced[]> {
    const entries = await readLogs(
      warehouse,
      course,
      learners.map(([first]) => first!.envelope.subject ?? ''),
    );
    const logs = groupBy(entries, ({ attempt }) => learnerKey(attempt));
    return learners.map((attempts) => {
      const key = learnerKey(attempts[0]!);
      const { model, generation } = models(attempts[0]!.context);
      const { learner, ...traced } = Learner.replay(model, generation, logs.get(key) ?? [], attempts);
      keep(key, learner);
      return traced;
    });
  }

  /** Writes the log entries, and only then gives out the results. */
  async function logged(traced: Traced[]): Promise<Outgoing[]> {
    await appendToLog(
      warehouse,
      traced.flatMap(({ entries }) => entries),
    );
    return traced.flatMap(({ results }) =>
      results.map((value): Outgoing => ({
        topic: 'labeled.attempts',
        key: value.envelope.subject ?? '',
        value,
      })),
    );
  }

  return {
    name: 'knowledge-tracer',
    inputs: ['attempts.clean'],
    batchSize: 10_000,
    reset: () => cache.clear(),
    async process(batch, publish) {
      const traced: Traced[] = [];
      const needLog: Attempt[][] = [];
      for (const [key, attempts] of groupBy(
        batch.map(({ value }) => value),
        learnerKey,
      )) {
        const learner = cache.get(key);
        const appended = learner?.append(attempts);
        if (learner && appended) {
          traced.push(appended);
          keep(key, learner);
        } else needLog.push(attempts);
      }
      for (const [course, learners] of groupBy(needLog, ([first]) => first!.context.course_id)) {
        for (let from = 0; from < learners.length; from += REBUILD_GROUP) {
          traced.push(...(await rebuild(course, learners.slice(from, from + REBUILD_GROUP))));
          const waiting = traced.reduce((sum, { results }) => sum + results.length, 0);
          if (waiting >= RESULTS_IN_HAND) await publish(await logged(traced.splice(0)));
        }
      }
      return { outputs: await logged(traced) };
    },
  };
}
