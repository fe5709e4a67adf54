import { createRequire } from 'node:module';
import kafkajs, { type Cluster, type EachBatchPayload, type Kafka, type TopicOffsets } from 'kafkajs';
import type { Topic } from '@coursepulse/events';
import type { Observer } from '../contract.js';

export interface GroupOptions {
  groupId: string;
  /** By their names on the broker. */
  topics: Map<string, Topic>;
  batchSize: number;
  lingerMs?: number;
  sessionTimeout: number;
  /** A worker starts a new group at the beginning, and commits. A tail may start at the end, and never commits. */
  fromBeginning: boolean;
  commit: boolean;
  observer?: Observer;
}

type Offsets = Record<string, Record<number, string | undefined> | undefined>;

/** The part of kafkajs's consumer that speaks the group protocol. It is internal, which is why the version is pinned. */
export interface Group {
  memberId: string | null;
  cluster: Cluster & { committedOffsets(): Offsets };
  connect(): Promise<void>;
  joinAndSync(): Promise<void>;
  leave(): Promise<void>;
  assigned(): { topic: string; partitions: number[] }[];
  /** Does nothing if the last one is more recent than `interval`. */
  heartbeat(options: { interval: number }): Promise<void>;
  /** From the partitions that this broker leads. */
  fetch(nodeId: number): Promise<(EachBatchPayload['batch'] & { isEmptyDueToFiltering(): boolean })[]>;
  /** The next fetch starts after this offset. Nothing is committed. */
  resolveOffset(position: { topic: string; partition: number; offset: string }): void;
  commitOffsets(offsets: { topics: TopicOffsets[] }): Promise<void>;
  recoverFromFetch(error: Error): Promise<void>;
  recoverFromOffsetOutOfRange(error: Error): Promise<void>;
}

const ConsumerGroup = createRequire(import.meta.url)('kafkajs/src/consumer/consumerGroup') as new (
  options: object,
) => Group;

const READ_COMMITTED = 1;

/** Offsets in the form in which they are committed. */
export function byTopic(
  places: readonly { topic: string; partition: number; offset: number | string }[],
): TopicOffsets[] {
  return [...Map.groupBy(places, ({ topic }) => topic)].map(([topic, own]) => ({
    topic,
    partitions: own.map(({ partition, offset }) => ({ partition, offset: String(offset) })),
  }));
}

/** New connections to the brokers. An assigner is the one public thing that is handed a consumer's. */
export function clusterOf(kafka: Kafka): Cluster {
  let cluster!: Cluster;
  const assigner: kafkajs.PartitionAssigner = (parts) => {
    ({ cluster } = parts);
    return kafkajs.PartitionAssigners.roundRobin(parts);
  };
  kafka.consumer({ groupId: 'none', allowAutoTopicCreation: false, partitionAssigners: [assigner] });
  return cluster;
}

/**
 * A group member on connections of its own, without kafkajs's runner. That runner hands over one partition at a time,
 * fetches only between batches, and joins again whenever it likes, even while a batch is in hand.
 */
export function openGroup(
  kafka: Kafka,
  { groupId, topics, sessionTimeout, fromBeginning }: GroupOptions,
): Group {
  const cluster = clusterOf(kafka);
  // kafkajs would share these with every other member in this process.
  const committed: Offsets = {};
  const roundRobin = kafkajs.PartitionAssigners.roundRobin({ cluster, groupId, logger: kafka.logger() });
  const group = new ConsumerGroup({
    groupId,
    sessionTimeout,
    cluster: Object.assign(cluster, { committedOffsets: () => committed }),
    logger: kafka.logger(),
    instrumentationEmitter: { emit: () => undefined },
    assigners: [roundRobin],
    topics: [...topics.keys()],
    topicConfigurations: Object.fromEntries([...topics.keys()].map((topic) => [topic, { fromBeginning }])),
    isolationLevel: READ_COMMITTED,
    rebalanceTimeout: 60_000,
    metadataMaxAge: 300_000,
    rackId: '',
    // The broker answers as soon as it has one byte, so the wait adds no latency.
    minBytes: 1,
    maxWaitTimeInMs: 500,
    maxBytes: 10 * 2 ** 20,
    maxBytesPerPartition: 2 ** 20,
  });
  group.recoverFromFetch = (error) =>
    error.name === 'KafkaJSOffsetOutOfRange'
      ? group.recoverFromOffsetOutOfRange(error)
      : Promise.reject(error);
  return group;
}
