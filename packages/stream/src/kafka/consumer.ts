import { setTimeout } from 'node:timers/promises';
import type { Kafka } from 'kafkajs';
import { log, Unavailable } from '@coursepulse/core';
import { Assignment, type Handle } from './assignment.js';
import { type Group, type GroupOptions, openGroup } from './group.js';
import { explainOutage, kindOf } from './outage.js';

/** The group is fine, and wants this member to join again. */
const REBALANCE = new Set([
  'REBALANCE_IN_PROGRESS',
  'UNKNOWN_MEMBER_ID',
  'ILLEGAL_GENERATION',
  'KafkaJSStaleTopicMetadataAssignment',
]);
const LEAST_PAUSE_MS = 200;
const MOST_PAUSE_MS = 5_000;

async function join(group: Group, { groupId, topics, commit }: GroupOptions): Promise<void> {
  await group.connect();
  await group.cluster.addMultipleTargetTopics([...topics.keys()]);
  await group.joinAndSync();
  const partitions = Object.fromEntries(group.assigned().map((each) => [each.topic, each.partitions]));
  if (commit) log.info({ group: groupId, partitions }, 'Joined the group.');
}

/** Runs one group member, joining again after each rebalance or outage, until `signal` aborts or `handle` fails. */
export async function consumeGroup(
  kafka: Kafka,
  options: GroupOptions,
  handle: Handle,
  signal: AbortSignal,
): Promise<void> {
  let memberId: string | null = null;
  let pause = LEAST_PAUSE_MS;
  let closing: Promise<unknown> = Promise.resolve();

  /** Resolves with the outage that ended it, if one did. Nothing that its connections fetched or learnt outlives it. */
  async function membership(): Promise<Unavailable | undefined> {
    // With its old id, the group need not wait for this member's session to time out.
    const group = Object.assign(openGroup(kafka, options), { memberId });
    const assignment = new Assignment(group, options);
    let again = false;
    try {
      const began = performance.now();
      const ended = await join(group, options).then(
        () => assignment.run(handle, signal),
        (error: unknown) => error,
      );
      if (signal.aborted) return undefined;
      if (performance.now() - began > 2 * MOST_PAUSE_MS) pause = LEAST_PAUSE_MS;
      const outage = REBALANCE.has(kindOf(ended)) ? undefined : explainOutage(ended);
      if (outage !== undefined && !(outage instanceof Unavailable)) throw outage as Error;
      again = true;
      return outage;
    } finally {
      memberId = group.memberId;
      if (!again) await group.leave().catch(() => undefined);
      const done = assignment.stragglers.then(() => group.cluster.disconnect()).catch(() => undefined);
      closing = closing.then(() => done);
    }
  }

  try {
    while (!signal.aborted) {
      const outage = await membership();
      if (!outage) continue;
      log.warn({ group: options.groupId }, `${outage.message} Joining again.`);
      options.observer?.retrying();
      await setTimeout(pause * (1 + Math.random()), undefined, { signal }).catch(() => undefined);
      pause = Math.min(2 * pause, MOST_PAUSE_MS / 2);
    }
  } finally {
    await closing;
  }
}
