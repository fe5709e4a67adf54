import type { Batch, Transport, Worker } from './contract.js';
import { deadLetter } from './dead-letter.js';
import { whenAvailable } from './retry.js';

/**
 * Drives a worker until `signal` aborts. Each batch goes through three phases:
 *
 * 1. process: the worker's own writes become durable;
 * 2. publish: outputs and dead letters become durable;
 * 3. commit: the transport moves the offsets, once `handle` has resolved.
 *
 * A failure in any phase means the whole batch again, which ids and versions make harmless.
 */
export function runWorker(worker: Worker, transport: Transport, signal: AbortSignal): Promise<void> {
  async function attempt({ deliveries, undecodable }: Batch): Promise<void> {
    try {
      const { outputs, rejections = [] } =
        deliveries.length > 0
          ? await worker.process(deliveries, (part) => transport.publish(part))
          : { outputs: [] };
      const letters = [...undecodable, ...rejections].map((rejection) => deadLetter(worker.name, rejection));
      await transport.publish([...outputs, ...letters]);
    } catch (error) {
      worker.reset?.();
      throw error;
    }
  }

  return transport.consume(
    {
      name: worker.name,
      topics: worker.inputs,
      batchSize: worker.batchSize,
      handle: (batch) => {
        if (batch.reassigned) worker.reset?.();
        return whenAvailable(() => attempt(batch), signal);
      },
    },
    signal,
  );
}
