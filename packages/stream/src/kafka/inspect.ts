import type { Admin } from 'kafkajs';
import pRetry from 'p-retry';
import type { Settings } from '@coursepulse/core';
import { FLOW, TOPIC_NAMES, WORKER_NAMES, type WorkerName } from '@coursepulse/events';
import { requireTopics, withAdmin } from './admin.js';
import { createClient, groupOf } from './client.js';
import { typeOf } from './failures.js';
import { type Config, readConfigs } from './retention.js';

export interface TopicState {
  topic: string;
  partitions: { replicas: number; inSync: number }[];
  /** Absent without the right to read it. */
  config?: Config;
}

export interface GroupState {
  worker: WorkerName;
  members: number;
  lag: number;
}

/** What the settings' user can see of the cluster. Nothing here changes it, and a failure is not waited out. */
export class Inspector {
  constructor(
    private readonly settings: Settings,
    private readonly timeoutMs: number,
  ) {}

  brokers(): Promise<number> {
    return this.ask(async (admin) => (await admin.describeCluster()).brokers.length);
  }

  topics(): Promise<TopicState[]> {
    return this.ask(async (admin) => {
      const names = await requireTopics(admin, this.named(TOPIC_NAMES));
      const { topics } = await admin.fetchTopicMetadata({ topics: names });
      const configs = await ifAllowed(readConfigs(admin, names));
      return topics.map(({ name, partitions }) => ({
        topic: name,
        partitions: partitions.map(({ replicas, isr }) => ({
          replicas: replicas.length,
          inSync: isr.length,
        })),
        config: configs?.find(({ topic }) => topic === name)?.effective,
      }));
    });
  }

  /** The workers' groups that this user has a right to. */
  groups(): Promise<GroupState[]> {
    return this.ask(async (admin) => {
      const listed = await admin.listTopics();
      const states: (GroupState | undefined)[] = [];
      for (const worker of WORKER_NAMES) {
        const topics = this.named(FLOW[worker].reads);
        const groupId = groupOf(this.settings, worker);
        if (!topics.every((topic) => listed.includes(topic))) continue;
        // A new cluster has no coordinator of groups until it is asked for one.
        const state = pRetry(() => groupState(admin, worker, topics, groupId), {
          minTimeout: 200,
          retries: 6,
          shouldRetry: ({ error }) => /COORDINATOR|LOAD_IN_PROGRESS/.test(typeOf(error) ?? ''),
        });
        states.push(await ifAllowed(state));
      }
      return states.filter((state) => state !== undefined);
    });
  }

  private named(topics: readonly string[]): string[] {
    return topics.map((topic) => this.settings.KAFKA_TOPIC_PREFIX + topic);
  }

  private ask<T>(work: (admin: Admin) => Promise<T>): Promise<T> {
    // Each try goes to the next broker in the list.
    const retry = { retries: this.settings.KAFKA_BROKERS?.length, initialRetryTime: 100, maxRetryTime: 200 };
    const limits = { connectionTimeout: this.timeoutMs, requestTimeout: this.timeoutMs };
    return withAdmin(createClient(this.settings, { ...limits, retry }), work);
  }
}

async function ifAllowed<T>(request: Promise<T>): Promise<T | undefined> {
  try {
    return await request;
  } catch (error) {
    if (typeOf(error)?.endsWith('_AUTHORIZATION_FAILED')) return undefined;
    throw error;
  }
}

async function groupState(
  admin: Admin,
  worker: WorkerName,
  topics: string[],
  groupId: string,
): Promise<GroupState> {
  const members = (await admin.describeGroups([groupId])).groups[0]!.members.length;
  const committed = await admin.fetchOffsets({ groupId, topics });
  let lag = 0;
  for (const topic of topics) {
    const offsets = committed.find((each) => each.topic === topic)?.partitions;
    for (const { partition, low, high } of await admin.fetchTopicOffsets(topic)) {
      const offset = Number(offsets?.find((each) => each.partition === partition)?.offset ?? 0);
      lag += Math.max(0, Number(high) - Math.max(offset, Number(low)));
    }
  }
  return { worker, members, lag };
}
