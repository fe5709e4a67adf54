import kafkajs, { type Admin, type IResourceConfigEntry } from 'kafkajs';
import { DAY_MS, UserError } from '@coursepulse/core';
import { typeOf } from './failures.js';

const TOPIC = kafkajs.ConfigResourceTypes.TOPIC;

export type Config = Record<string, string | undefined>;

export interface TopicConfig {
  topic: string;
  /** Every value that applies, the brokers' defaults included. */
  effective: Config;
  /** Only those that were set on the topic. */
  own: Config;
}

export async function readConfigs(admin: Admin, topics: string[]): Promise<TopicConfig[]> {
  if (topics.length === 0) return [];
  const { resources } = await admin.describeConfigs({
    resources: topics.map((name) => ({ type: TOPIC, name })),
    includeSynonyms: false,
  });
  return resources.map(({ resourceName: topic, configEntries: all }) => {
    const asConfig = (entries: typeof all): Config =>
      Object.fromEntries(entries.map(({ configName, configValue }) => [configName, configValue]));
    const own = all.filter(({ configSource }) => configSource === kafkajs.ConfigSource.TOPIC_CONFIG);
    return { topic, effective: asConfig(all), own: asConfig(own) };
  });
}

export function entriesOf(config: Config): IResourceConfigEntry[] {
  return Object.entries(config).map(([name, value = '']) => ({ name, value }));
}

/**
 * What must change in `current` for a record to be kept `days`, and gone a day later. Kafka deletes a whole segment
 * when its newest record is that old, so a segment may span no more than a day. Age goes by the broker's clock: by
 * a producer's, a backfill would expire unread and a date in the future would keep its segment.
 */
export function retentionChanges(days: number, current: Config = {}): Config {
  const policy = current['cleanup.policy'];
  const wanted = {
    'retention.ms': String(Math.round(days * DAY_MS)),
    'segment.ms': String(Math.min(DAY_MS, Number(current['segment.ms'] ?? DAY_MS))),
    'message.timestamp.type': 'LogAppendTime',
    'cleanup.policy': policy?.includes('delete') ? policy : [policy, 'delete'].filter(Boolean).join(),
  };
  return Object.fromEntries(Object.entries(wanted).filter(([name, value]) => current[name] !== value));
}

/** Returns the topics that it had to change. */
export async function applyRetention(admin: Admin, topics: string[], days: number): Promise<string[]> {
  try {
    const resources = (await readConfigs(admin, topics)).flatMap(({ topic: name, effective, own }) => {
      const changes = retentionChanges(days, effective);
      // The only request that kafkajs has for this resets whatever it does not name.
      const configEntries = entriesOf({ ...own, ...changes });
      return Object.keys(changes).length > 0 ? [{ type: TOPIC, name, configEntries }] : [];
    });
    if (resources.length > 0) await admin.alterConfigs({ resources, validateOnly: false });
    return resources.map(({ name }) => name);
  } catch (error) {
    if (typeOf(error) !== 'TOPIC_AUTHORIZATION_FAILED') throw error;
    throw new UserError(
      'To apply KAFKA_RETENTION_DAYS, this Kafka user needs DescribeConfigs and AlterConfigs on the topics. ' +
        'Grant them, or unset it to leave the topics as they are.',
    );
  }
}
