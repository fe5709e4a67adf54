import { setTimeout } from 'node:timers/promises';
import type { EachBatchPayload, Kafka, KafkaMessage } from 'kafkajs';
import { log, Unavailable, untilAborted } from '@coursepulse/core';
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
}

const REJOIN_DELAY_MS = 500;

/** One membership of the group. Resolves with the error that ended it, if Kafka and not `signal` did. */
async function session(
  kafka: Kafka,
  options: GroupOptions,
  handled: (slice: Slice) => Promise<boolean>,
  signal: AbortSignal,
): Promise<unknown> {
  const { groupId, topics, batchSize, sessionTimeout, fromBeginning, commit } = options;
  const heartbeatInterval = Math.min(1_000, sessionTimeout / 4);
  const consumer = kafka.consumer({
    groupId,
    sessionTimeout,
    heartbeatInterval,
    maxWaitTimeInMs: 500,
    allowAutoTopicCreation: false,
    // A crash during a stop would schedule a restart, and keep the process alive.
    retry: { retries: 5, restartOnFailure: () => Promise.resolve(false) },
  });

  const crashed = new AbortController();
  const stopped = AbortSignal.any([signal, crashed.signal]);
  consumer.on(consumer.events.CRASH, ({ payload }) => crashed.abort(payload.error));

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
      for (let from = 0; from < messages.length && !stopped.aborted; from += batchSize) {
        // Throws if the partition has been given to another member.
        await payload.heartbeat();
        const slice = { topic, partition, messages: messages.slice(from, from + batchSize), reassigned };
        reassigned = false;
        if (!(await handled(slice))) return;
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
    return crashed.signal.reason;
  } catch (error) {
    return error;
  } finally {
    await consumer.disconnect();
  }
}

/** Runs one group member, joining again after each outage, until `signal` aborts or `handle` fails. */
export async function consumeGroup(
  kafka: Kafka,
  options: GroupOptions,
  handle: (slice: Slice) => Promise<void>,
  signal: AbortSignal,
): Promise<void> {
  // kafkajs would answer a failed handler by repeating it for ever, or by stopping while the process lives on.
  const failed = new AbortController();
  const stopped = AbortSignal.any([signal, failed.signal]);
  const handled = async (slice: Slice): Promise<boolean> => {
    await handle(slice).catch((error: unknown) => failed.abort(error));
    return !failed.signal.aborted;
  };

  for (;;) {
    const error = explain(await session(kafka, options, handled, stopped));
    failed.signal.throwIfAborted();
    if (signal.aborted) return;
    if (!(error instanceof Unavailable)) throw error;
    log.warn({ group: options.groupId }, `${error.message} Joining again.`);
    await setTimeout(REJOIN_DELAY_MS);
  }
}
