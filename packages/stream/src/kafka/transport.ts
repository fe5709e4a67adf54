import { randomUUID } from 'node:crypto';
import type { Kafka, KafkaMessage } from 'kafkajs';
import { BadRecord, type Settings } from '@coursepulse/core';
import { Codec, SchemaRegistry, type Topic, TOPIC_NAMES } from '@coursepulse/events';
import type { Batch, Delivery, Outgoing, Subscription, Transport } from '../contract.js';
import { whenAvailable } from '../retry.js';
import { createTopics, requireTopics, withAdmin } from './admin.js';
import { createClient, groupOf } from './client.js';
import { consumeGroup } from './consumer.js';
import type { Slice } from './inbox.js';
import { Publisher } from './publisher.js';

const ORIGIN_HEADER = 'coursepulse-origin';
const TIME_HEADER = 'coursepulse-origin-time';

/** A message that was rejected, with the position and the time that it had. */
export interface Original {
  key: Buffer | null;
  value: Buffer;
  position: string;
  timestamp?: string;
}

export class KafkaTransport implements Transport {
  private readonly kafka: Kafka;
  private readonly publisher: Publisher;
  private readonly codec: Codec;
  private readonly prefix: string;

  constructor(private readonly settings: Settings) {
    const { SCHEMA_REGISTRY_URL: url, KAFKA_TOPIC_PREFIX: topicPrefix } = settings;
    this.prefix = topicPrefix;
    this.codec = new Codec({ topicPrefix, registry: url ? new SchemaRegistry(url) : undefined });
    this.kafka = createClient(settings);
    this.publisher = new Publisher(this.kafka);
  }

  createTopics(): ReturnType<typeof createTopics> {
    return withAdmin(this.kafka, (admin) => createTopics(admin, this.named(TOPIC_NAMES), this.settings));
  }

  /** Checks that the brokers answer and that `migrate` has run. Topics that this user has no right to are passed over. */
  async check(): Promise<void> {
    await withAdmin(this.kafka, (admin) => requireTopics(admin, this.named(TOPIC_NAMES)));
  }

  /** One request at a time, each acknowledged by all replicas, so a retry can repeat records but not reorder them. */
  async publish(records: readonly Outgoing[]): Promise<void> {
    for (const [topic, group] of Map.groupBy(records, (record) => record.topic)) {
      const encode = await this.codec.encoder(topic);
      await this.publisher.publish(this.prefix + topic, group, ({ key, value, origin }) => ({
        key,
        value: encode(value),
        headers: origin ? { [ORIGIN_HEADER]: origin } : undefined,
      }));
    }
  }

  /** Ids that were derived from a message's place stay the same, however often it is sent. */
  sendAgain(topic: Topic, originals: readonly Original[]): Promise<void> {
    return this.publisher.publish(
      this.prefix + topic,
      originals,
      ({ key, value, position, timestamp = '' }) => ({
        key,
        value,
        headers: { [ORIGIN_HEADER]: position, [TIME_HEADER]: timestamp },
      }),
    );
  }

  consume(subscription: Subscription, signal: AbortSignal): Promise<void> {
    return this.join(subscription, { fromBeginning: true, commit: true }, signal);
  }

  /** Follows topics without disturbing any group or leaving offsets behind. */
  tail(
    topics: Topic[],
    fromBeginning: boolean,
    handle: Subscription['handle'],
    signal: AbortSignal,
  ): Promise<void> {
    return this.join(
      { name: `tail-${randomUUID()}`, topics, batchSize: 500, handle },
      { fromBeginning, commit: false },
      signal,
    );
  }

  close(): Promise<void> {
    return this.publisher.close();
  }

  private named(topics: readonly Topic[]): string[] {
    return topics.map((topic) => this.prefix + topic);
  }

  private join(
    subscription: Subscription,
    mode: { fromBeginning: boolean; commit: boolean },
    signal: AbortSignal,
  ): Promise<void> {
    const { name, topics, batchSize, lingerMs, observer } = subscription;
    return consumeGroup(
      this.kafka,
      {
        ...mode,
        groupId: groupOf(this.settings, name),
        topics: new Map(topics.map((topic) => [this.prefix + topic, topic])),
        batchSize,
        lingerMs,
        sessionTimeout: this.settings.KAFKA_SESSION_TIMEOUT_MS,
        observer,
      },
      async (slices, reassigned, leaving) => {
        const batch = await whenAvailable(() => this.decode(slices, reassigned), leaving, observer);
        await subscription.handle(batch, leaving);
      },
      signal,
    );
  }

  private async decode(slices: Slice[], reassigned: boolean): Promise<Batch> {
    const batch: Batch = { deliveries: [], undecodable: [], reassigned };
    for (const { topic: named, partition, messages } of slices) {
      const topic = named.slice(this.prefix.length) as Topic;
      for (const message of messages) {
        const { offset, fault } = message;
        const timestamp = message.headers?.[TIME_HEADER]?.toString() ?? message.timestamp;
        const position = originOf(message) ?? `${named}:${partition}:${offset}`;
        const bytes = message.value ?? Buffer.alloc(0);
        try {
          if (fault) throw new BadRecord(fault);
          if (!message.value)
            throw new BadRecord('a tombstone names no record; send its id with "deleted": true');
          const value = await this.codec.decode(topic, bytes);
          batch.deliveries.push({ topic, position, timestamp, bytes, value } as Delivery);
        } catch (error) {
          if (!(error instanceof BadRecord)) throw error;
          batch.undecodable.push({ of: { topic, position, timestamp, bytes }, reason: error.message });
        }
      }
    }
    return batch;
  }
}

function originOf({ headers }: KafkaMessage): string | undefined {
  return headers?.[ORIGIN_HEADER]?.toString().slice(0, 300);
}
