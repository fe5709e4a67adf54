import pLimit from 'p-limit';
import { Gauge } from 'prom-client';
import { log, UserError } from '@coursepulse/core';
import type { Worker } from '@coursepulse/stream';
import { activationMark, suppressionMark, type Warehouse } from '@coursepulse/warehouse';
import { BUNDLED_GENERATION } from './generations.js';
import { type Own, Owner } from './owner.js';
import { FRESH_MS } from './suppression.js';

const IDLE_CHECK_MS = 5_000;

export interface Followed {
  /** The beginnings of the names of the tasks whose models the worker loads. */
  tasks: string[];
  /** Whether it holds people's ids or text from one batch to the next. */
  remembers?: boolean;
}

const generation = new Gauge({
  name: 'coursepulse_model_generation',
  help: 'Generation of the newest model in use.',
});

/**
 * A worker that is opened afresh, between batches, when one of its models is activated or rolled back. If this
 * release cannot load the new model, it keeps the old one, and its records keep the old generation.
 */
export async function following(
  warehouse: Warehouse | undefined,
  { tasks, remembers }: Followed,
  own: Own,
  open: (own: Own) => Worker | Promise<Worker>,
): Promise<Worker> {
  generation.set(BUNDLED_GENERATION);
  if (!warehouse) return open(own);

  let current: { worker: Worker; owner: Owner } | undefined;
  let [seen, checkedAt] = [-1, -Infinity];

  async function catchUp(store: Warehouse): Promise<Worker> {
    // Again after each load, which may have straddled an activation.
    while (performance.now() - checkedAt >= FRESH_MS) {
      const now = performance.now();
      const { latest, count } = await activationMark(store, tasks);
      const mark = count + (remembers ? await suppressionMark(store) : 0);
      if (mark === seen) return ((checkedAt = now), current!.worker);
      const [before, owner] = [current, new Owner()];
      try {
        current = { worker: await open(owner.own), owner };
        generation.set(BUNDLED_GENERATION + latest);
        if (before) log.info({ activation: latest }, 'Loaded the active models.');
      } catch (error) {
        await owner.close();
        if (!before || !(error instanceof UserError)) throw error;
        log.error({ activation: latest }, `${error.message} Keeping the models in use.`);
      }
      seen = mark;
      if (current !== before) await before?.owner.close();
    }
    return current!.worker;
  }

  const inTurn = pLimit(1);
  const process: Worker['process'] = (batch, publish) =>
    inTurn(async () => (await catchUp(warehouse)).process(batch, publish));
  // An empty batch keeps an idle worker up to date. A failure shows with the next real one.
  const idle = setInterval(() => {
    if (current && inTurn.activeCount === 0)
      Promise.resolve(process([], () => Promise.resolve())).catch(() => undefined);
  }, IDLE_CHECK_MS);
  own({ close: () => (clearInterval(idle), inTurn(async () => current?.owner.close())) });
  return { ...(await inTurn(catchUp, warehouse)), process, reset: () => current!.worker.reset?.() };
}
