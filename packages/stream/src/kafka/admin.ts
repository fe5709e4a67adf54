import type { Admin, Kafka } from 'kafkajs';
import pRetry from 'p-retry';
import { type Settings, UserError } from '@coursepulse/core';
import { explain, typeOf } from './failures.js';
import { applyRetention, entriesOf, retentionChanges } from './retention.js';

const DEFAULT_DAYS = 7;
export const DEFAULT_REPLICAS = 3;

export interface TopicChanges {
  created: string[];
  /** Topics that were there already, and were given the retention in the settings. */
  retained: string[];
}

export async function withAdmin<T>(kafka: Kafka, work: (admin: Admin) => Promise<T>): Promise<T> {
  const admin = kafka.admin();
  try {
    await admin.connect();
    return await work(admin);
  } catch (error) {
    throw explain(error);
  } finally {
    await admin.disconnect();
  }
}

/** Kafka lists only the topics that this user has some right to. */
async function unlisted(admin: Admin, topics: string[]): Promise<string[]> {
  const listed = await admin.listTopics();
  return topics.filter((topic) => !listed.includes(topic));
}

async function create(admin: Admin, topics: string[], settings: Settings): Promise<void> {
  const { brokers } = await admin.describeCluster();
  const replicationFactor = settings.KAFKA_REPLICATION ?? Math.min(DEFAULT_REPLICAS, brokers.length);
  const configEntries = entriesOf({
    ...retentionChanges(settings.KAFKA_RETENTION_DAYS ?? DEFAULT_DAYS),
    // With three replicas, an acknowledged record is on two, and one broker may be away.
    'min.insync.replicas': String(Math.ceil(replicationFactor / 2)),
  });
  const numPartitions = settings.KAFKA_PARTITIONS;
  await admin.createTopics({
    topics: topics.map((topic) => ({ topic, numPartitions, replicationFactor, configEntries })),
    waitForLeaders: false,
    timeout: 30_000,
  });
  // A new partition is listed before its leader serves it, which kafkajs's own wait does not see.
  for (const topic of topics)
    await pRetry(() => admin.fetchTopicOffsets(topic), { retries: 8, minTimeout: 50 });
}

/** Creates the topics that are missing. Others are touched only if a retention is set, and differs from theirs. */
export async function createTopics(
  admin: Admin,
  topics: string[],
  settings: Settings,
): Promise<TopicChanges> {
  const created = await unlisted(admin, topics);
  if (created.length > 0) await create(admin, created, settings);
  const days = settings.KAFKA_RETENTION_DAYS;
  const existing = topics.filter((topic) => !created.includes(topic));
  return { created, retained: days ? await applyRetention(admin, existing, days) : [] };
}

/**
 * Those of `topics` that this user has a right to, all of which must exist. They are never created on first use,
 * because they would get the wrong number of partitions.
 */
export async function requireTopics(admin: Admin, topics: string[]): Promise<string[]> {
  const forbidden: string[] = [];
  for (const topic of await unlisted(admin, topics)) {
    // Asked by name, Kafka tells a topic that is missing from one that is another user's.
    await admin.fetchTopicMetadata({ topics: [topic] }).catch((error: unknown) => {
      if (typeOf(error) === 'UNKNOWN_TOPIC_OR_PARTITION')
        throw new UserError(`The topic ${topic} does not exist. Run \`coursepulse migrate\` first.`);
      if (typeOf(error) !== 'TOPIC_AUTHORIZATION_FAILED') throw error;
      forbidden.push(topic);
    });
  }
  if (forbidden.length < topics.length) return topics.filter((topic) => !forbidden.includes(topic));
  throw new UserError(
    `This Kafka user has no right to ${topics[0]} or any other topic. Check KAFKA_TOPIC_PREFIX, and docs/security.md#kafka-acls.`,
  );
}
