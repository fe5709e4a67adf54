import type { EachBatchPayload, Kafka, KafkaMessage } from 'kafkajs';
import { log, untilAborted } from '@coursepulse/core';
import { explain } from './client.js';

export interface Slice {
  topic: string;
  partition: number;
  messages: KafkaMessage[];
  reassigned: boolean;
}

export interface GroupOptions {
  groupId: string;
  topics: string[];
  batchSize: number;
  sessionTimeout: number;
  /** A worker starts a new group at the beginning, and commits. A tail may start at the end, and never commits. */
  fromBeginning: boolean;
  commit: boolean;
  handle: (slice: Slice) => Promise<void>;
}

/** Runs one group member until `signal` aborts or `handle` fails. */
export async function consumeGroup(kafka: Kafka, options: GroupOptions, signal: AbortSignal): Promise<void> {
  const { groupId, topics, batchSize, sessionTimeout, fromBeginning, commit } = options;
  const heartbeatInterval = Math.min(1_000, sessionTimeout / 4);
  const consumer = kafka.consumer({
    groupId,
    sessionTimeout,
    heartbeatInterval,
    maxWaitTimeInMs: 500,
    allowAutoTopicCreation: false,
  });

  // kafkajs would answer a failed handler by repeating it for ever, or by stopping while the process lives on.
  const failed = new AbortController();
  const stopped = AbortSignal.any([signal, failed.signal]);
  consumer.on(consumer.events.CRASH, ({ payload }) => {
    if (!payload.restart) failed.abort(payload.error);
  });

  let reassigned = false;
  consumer.on(consumer.events.GROUP_JOIN, ({ payload }) => {
    reassigned = true;
    if (commit) log.info({ group: groupId, partitions: payload.memberAssignment }, 'Joined the group.');
  });

  async function eachBatch(payload: EachBatchPayload): Promise<void> {
    const { topic, partition, messages } = payload.batch;
    // kafkajs sends no heartbeat while a handler runs. A failed one fails again before the next slice.
    const pulse = setInterval(() => void payload.heartbeat().catch(() => undefined), heartbeatInterval);
    try {
      for (
        let from = 0;
        from < messages.length && !stopped.aborted && !payload.isStale();
        from += batchSize
      ) {
        // Throws if the partition has been given to another member.
        await payload.heartbeat();
        const slice = { topic, partition, messages: messages.slice(from, from + batchSize), reassigned };
        reassigned = false;
        await options.handle(slice).catch((error: unknown) => failed.abort(error));
        if (failed.signal.aborted) return;
        payload.resolveOffset(slice.messages.at(-1)!.offset);
        if (commit) await payload.commitOffsetsIfNecessary(payload.uncommittedOffsets());
      }
    } finally {
      clearInterval(pulse);
    }
  }

  try {
    await consumer.connect();
    await consumer.subscribe({ topics, fromBeginning });
    await consumer.run({ autoCommit: commit, eachBatchAutoResolve: false, eachBatch });
    await untilAborted(stopped);
  } catch (error) {
    throw explain(error);
  } finally {
    await consumer.disconnect();
  }
  if (failed.signal.aborted) throw explain(failed.signal.reason);
}
