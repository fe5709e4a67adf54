import type { Admin, Kafka } from 'kafkajs';
import pRetry from 'p-retry';
import { UserError } from '@coursepulse/core';
import { explain } from './client.js';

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

async function missingTopics(admin: Admin, topics: string[]): Promise<string[]> {
  const existing = await admin.listTopics();
  return topics.filter((topic) => !existing.includes(topic));
}

/** Returns the topics that were not there yet. Replication and retention follow the brokers' defaults. */
export async function createTopics(admin: Admin, topics: string[], numPartitions: number): Promise<string[]> {
  const missing = await missingTopics(admin, topics);
  if (missing.length > 0) {
    await admin.createTopics({
      topics: missing.map((topic) => ({ topic, numPartitions })),
      waitForLeaders: false,
      timeout: 30_000,
    });
  }
  // A new partition is listed before its leader serves it, which kafkajs's own wait does not see.
  for (const topic of missing)
    await pRetry(() => admin.fetchTopicOffsets(topic), { retries: 8, minTimeout: 50 });
  return missing;
}

/** Topics are never created on first use: they would get the wrong number of partitions. */
export async function requireTopics(admin: Admin, topics: string[]): Promise<void> {
  const [missing] = await missingTopics(admin, topics);
  if (missing) throw new UserError(`The topic ${missing} does not exist. Run \`coursepulse migrate\` first.`);
}
