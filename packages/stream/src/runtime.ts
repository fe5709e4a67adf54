import { BadRecord } from '@coursepulse/core';
import type { Breaker } from './breaker.js';
import type { Batch, Delivery, Observer, Outgoing, Rejection, Transport, Worker } from './contract.js';
import { deadLetter } from './dead-letter.js';
import { whenAvailable } from './retry.js';

export interface Supervision {
  observer?: Observer;
  /** Without one, any unexpected error ends the run. */
  breaker?: Breaker;
}

/**
 * Drives a worker until `signal` aborts. Each batch goes through three phases:
 *
 * 1. process: the worker's own writes become durable;
 * 2. publish: outputs, and then dead letters, become durable;
 * 3. commit: the transport moves the offsets, once `handle` has resolved.
 *
 * A failure in any phase means that work is done again, which ids and versions make harmless.
 */
export function runWorker(
  worker: Worker,
  transport: Transport,
  signal: AbortSignal,
  { observer, breaker }: Supervision = {},
): Promise<void> {
  async function publish(records: readonly Outgoing[]): Promise<void> {
    await transport.publish(records);
    observer?.published(records);
  }

  async function attempt(deliveries: Delivery[]): Promise<Rejection[]> {
    if (deliveries.length === 0) return [];
    try {
      const { outputs, rejections = [] } = await worker.process(deliveries, publish);
      await publish(outputs);
      return rejections;
    } catch (error) {
      worker.reset?.();
      throw error;
    }
  }

  async function publishLetters(rejections: Rejection[]): Promise<void> {
    const letters = rejections.map((rejection) => deadLetter(worker.name, rejection));
    try {
      await publish(letters);
    } catch (error) {
      if (!(error instanceof BadRecord)) throw error;
      // The topic's limit is below even a capped payload. The position and the digest still name the record.
      await publish(letters.map((each) => ({ ...each, value: { ...each.value, payload: Buffer.alloc(0) } })));
    }
  }

  async function handle(batch: Batch, leaving = signal): Promise<void> {
    const began = performance.now();
    if (batch.reassigned) {
      worker.reset?.();
      breaker?.reset();
    }
    const run = (part: Delivery[]): Promise<Rejection[]> =>
      whenAvailable(() => attempt(part), leaving, observer);
    const rejections = batch.undecodable.concat(
      await (breaker?.guard(batch.deliveries, run) ?? run(batch.deliveries)),
    );
    if (rejections.length > 0) await whenAvailable(() => publishLetters(rejections), leaving, observer);
    observer?.handled({ batch, rejections, seconds: (performance.now() - began) / 1000 });
  }

  const { name, inputs: topics, batchSize, lingerMs } = worker;
  return transport.consume({ name, topics, batchSize, lingerMs, handle, observer }, signal);
}
