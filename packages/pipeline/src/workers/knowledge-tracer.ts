import { setImmediate } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import { type Attempt, withdrawal } from '@coursepulse/events';
import type { Outgoing, Worker } from '@coursepulse/stream';
import { Learner, type Plan, resultsOf } from '@coursepulse/tracing';
import { appendToLog, IDLE_HOURS, readLogs, type Warehouse } from '@coursepulse/warehouse';
import { labelled } from '../keys.js';
import type { TracingModels } from '../models.js';
import { Suppression } from '../suppression.js';

const CACHE_BYTES = 600_000_000;
/** Half the time after which a learner's log may expire. */
const CACHE_MS = (IDLE_HOURS / 2) * 3_600_000;
const SUBJECT_LENGTH = 32;
/** Learners rebuilt at once. Their whole logs are in memory together. */
const REBUILD_GROUP = 250;
/** One late attempt can bring back a whole log, so plans are carried out whenever this many steps are waiting. */
const STEPS_IN_HAND = 20_000;

function learnerKey({ envelope, context }: Attempt): string {
  return `${envelope.subject ?? ''}${context.course_id}`;
}

/**
 * Predicts each answer, tracks mastery and recommends exercises. The truth is the attempt log in ClickHouse, written before any
 * result is published. Learner state is only a cache of it.
 */
export function knowledgeTracer(
  warehouse: Warehouse,
  models: TracingModels,
  cacheBytes: number = CACHE_BYTES,
): Worker<'attempts.clean'> {
  const cache = new LRUCache<string, Learner>({ maxSize: cacheBytes, ttl: CACHE_MS });
  const forgotten = new Suppression(warehouse);

  /** `learners` holds the batch's attempts of each learner, all in one course. */
  async function rebuild(course: string, learners: Attempt[][]): Promise<Plan[]> {
    const entries = await readLogs(
      warehouse,
      course,
      learners.map(([first]) => first!.envelope.subject ?? ''),
    );
    const logs = Map.groupBy(entries, ({ attempt }) => learnerKey(attempt));
    return learners.map((attempts) => {
      const { model, generation } = models(attempts[0]!.context);
      return Learner.replay(model, generation, logs.get(learnerKey(attempts[0]!)) ?? [], attempts);
    });
  }

  /** Gives out results only once their log entries are written. Whoever has stored an attempt has its recommendations. */
  async function carryOut(plans: Plan[]): Promise<Outgoing[]> {
    const logging = appendToLog(
      warehouse,
      plans.flatMap(({ entries }) => entries),
    );
    // The request leaves first, so that ClickHouse writes while the models run.
    const tracing = setImmediate().then(() => resultsOf(plans));
    await Promise.allSettled([logging, tracing]);
    await logging;
    const results = await tracing;
    for (const { learner, steps } of plans) {
      const key = learnerKey(steps[0]!.attempt);
      // The cache takes a new size only with a new entry.
      cache.delete(key);
      cache.set(key, learner, { size: learner.bytes });
    }
    const lists = results.flatMap(({ recommendations }) => recommendations ?? []);
    return [
      ...lists.map((value) => labelled('learner.recommendations', value)),
      ...results.flatMap(({ attempts }) => attempts).map((value) => labelled('labeled.attempts', value)),
    ];
  }

  return {
    name: 'knowledge-tracer',
    inputs: ['attempts.clean'],
    batchSize: 10_000,
    // Each batch is an insert.
    lingerMs: 50,
    reset: () => cache.clear(),
    async process(batch, publish) {
      if (await forgotten.catchUp())
        for (const key of [...cache.keys()])
          if (forgotten.has(key.slice(0, SUBJECT_LENGTH))) cache.delete(key);
      const withdrawals: Outgoing[] = [];
      const plans: Plan[] = [];
      const needLog: Attempt[][] = [];
      for (const [key, attempts] of Map.groupBy(
        batch.map(({ value }) => value),
        learnerKey,
      )) {
        if (forgotten.covers(attempts[0]!)) {
          // A first try at this batch may have logged them. The sink erases that when it meets these.
          for (const attempt of attempts)
            withdrawals.push(labelled('labeled.attempts', withdrawal('labeled.attempts', attempt)));
          continue;
        }
        const plan = cache.get(key)?.append(attempts);
        if (plan) plans.push(plan);
        else needLog.push(attempts);
      }
      for (const [course, learners] of Map.groupBy(needLog, ([first]) => first!.context.course_id)) {
        for (let from = 0; from < learners.length; from += REBUILD_GROUP) {
          plans.push(...(await rebuild(course, learners.slice(from, from + REBUILD_GROUP))));
          const waiting = plans.reduce((sum, { steps }) => sum + steps.length, 0);
          if (waiting >= STEPS_IN_HAND) await publish(await carryOut(plans.splice(0)));
        }
      }
      return { outputs: withdrawals.concat(await carryOut(plans)) };
    },
  };
}
