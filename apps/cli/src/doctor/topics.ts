import { DAY_MS, type Settings } from '@coursepulse/core';
import { TOPIC_NAMES } from '@coursepulse/events';
import { DEFAULT_REPLICAS, retentionChanges, type TopicState } from '@coursepulse/stream/kafka';
import { fail, ok, skip, type Verdict, warn } from './finding.js';

const distinct = (values: (number | string)[]): string => [...new Set(values)].sort().join(' or ');

/** Names the topics that `test` holds for, or gives nothing if there are none. */
function those(topics: TopicState[], test: (topic: TopicState) => boolean): string | undefined {
  const [first, ...others] = topics.filter(test);
  return first && first.topic + (others.length > 0 ? ` and ${others.length} more` : '');
}

const replicasOf = ({ partitions }: TopicState): number =>
  Math.min(...partitions.map((each) => each.replicas));
const inSyncOf = ({ partitions }: TopicState): number => Math.min(...partitions.map((each) => each.inSync));
const neededOf = (state: TopicState): number =>
  Math.min(replicasOf(state), Number(state.config?.['min.insync.replicas'] ?? 1));

export function partitions(topics: TopicState[], { KAFKA_PARTITIONS: wanted }: Settings): Verdict {
  const seen = topics.length < TOPIC_NAMES.length ? `this user sees ${topics.length} of ` : 'all ';
  const counts = distinct(topics.map((topic) => topic.partitions.length));
  const few = those(topics, (topic) => topic.partitions.length < wanted);
  if (few)
    return warn(
      `${few}: fewer partitions than KAFKA_PARTITIONS, ${wanted}. Lower it, or add them as docs/kafka.md#topics says.`,
    );
  return ok(`${seen}${TOPIC_NAMES.length}, with ${counts} partitions`);
}

export function replication(topics: TopicState[], settings: Settings, brokers: number): Verdict {
  const wanted = settings.KAFKA_REPLICATION ?? Math.min(DEFAULT_REPLICAS, brokers);
  const stuck = those(topics, (topic) => inSyncOf(topic) < neededOf(topic));
  if (stuck) return fail(`${stuck}: too few replicas are in sync to take writes. Bring the brokers back.`);
  const behind = those(topics, (topic) => topic.partitions.some(({ replicas, inSync }) => inSync < replicas));
  if (behind) return warn(`${behind}: a replica is out of sync. Check the brokers.`);
  const few = those(topics, (topic) => replicasOf(topic) < wanted);
  if (few) return warn(`${few}: fewer than ${wanted} replicas. Add them with kafka-reassign-partitions.`);
  const lax = those(topics, (topic) => !!topic.config && replicasOf(topic) > 2 && neededOf(topic) < 2);
  if (lax) return warn(`${lax}: a write may be on one broker only. Set min.insync.replicas to 2.`);
  return ok(`${distinct(topics.map(replicasOf))} of each partition, all in sync`);
}

export function retention(topics: TopicState[], { KAFKA_RETENTION_DAYS: wanted }: Settings): Verdict {
  if (!topics[0]?.config) return skip('this user lacks DescribeConfigs on the topics');
  const compacted = those(topics, ({ config }) => !!config?.['cleanup.policy']?.includes('compact'));
  if (compacted)
    return fail(`${compacted}: compaction drops records that share a key. Set cleanup.policy to delete.`);
  const daysOf = ({ config }: TopicState): number => Number(config?.['retention.ms']) / DAY_MS;
  const off = those(
    topics,
    (topic) =>
      daysOf(topic) < 0 || Object.keys(retentionChanges(wanted ?? daysOf(topic), topic.config)).length > 0,
  );
  if (!off) return ok(`${distinct(topics.map(daysOf))} days, and gone a day later`);
  return wanted
    ? fail(`${off}: KAFKA_RETENTION_DAYS is not applied. Run \`coursepulse migrate\`.`)
    : warn(
        `${off}: records may outlive the retention. Set KAFKA_RETENTION_DAYS, and run \`coursepulse migrate\`.`,
      );
}
