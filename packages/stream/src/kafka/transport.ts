import { randomUUID } from 'node:crypto';
import kafkajs, { type Kafka, type KafkaMessage, type Message, type Producer } from 'kafkajs';
import { BadRecord, type Settings } from '@coursepulse/core';
import { Codec, SchemaRegistry, type Topic, TOPIC_NAMES } from '@coursepulse/events';
import type { Batch, Delivery, Outgoing, Subscription, Transport } from '../contract.js';
import { whenAvailable } from '../retry.js';
import { createTopics, requireTopics, withAdmin } from './admin.js';
import { createClient, explain } from './client.js';
import { consumeGroup, type Slice } from './consumer.js';

const ORIGIN_HEADER = 'coursepulse-origin';
const TIME_HEADER = 'coursepulse-origin-time';
/** One request stays under the broker's default limit of 1 MB a batch, even if it all has one key. */
const REQUEST_BYTES = 900_000;
const MESSAGE_OVERHEAD = 100;

/** A message that was rejected, with the position and the time that it had. */
export interface Original extends Pick<Message, 'key' | 'value'> {
  position: string;
  timestamp?: string;
}

export class KafkaTransport implements Transport {
  private readonly kafka: Kafka;
  private readonly producer: Producer;
  private readonly codec: Codec;
  private readonly prefix: string;

  constructor(private readonly settings: Settings) {
    const { SCHEMA_REGISTRY_URL: url, KAFKA_TOPIC_PREFIX: topicPrefix } = settings;
    this.prefix = topicPrefix;
    this.codec = new Codec({ topicPrefix, registry: url ? new SchemaRegistry(url) : undefined });
    this.kafka = createClient(settings);
    this.producer = this.kafka.producer({
      allowAutoTopicCreation: false,
      createPartitioner: kafkajs.Partitioners.DefaultPartitioner,
    });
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
    for (const topic of new Set(records.map((record) => record.topic))) {
      const encode = await this.codec.encoder(topic);
      let messages: Message[] = [];
      let bytes = 0;
      for (const { key, value, origin } of records.filter((record) => record.topic === topic)) {
        const message = {
          key,
          value: encode(value),
          headers: origin ? { [ORIGIN_HEADER]: origin } : undefined,
        };
        const size = message.value.length + (origin?.length ?? 0) + MESSAGE_OVERHEAD;
        if (bytes + size > REQUEST_BYTES && messages.length > 0) {
          await this.send(topic, messages);
          [messages, bytes] = [[], 0];
        }
        messages.push(message);
        bytes += size;
      }
      await this.send(topic, messages);
    }
  }

  /** Ids that were derived from a message's place stay the same, however often it is sent. */
  async sendAgain(topic: Topic, originals: readonly Original[]): Promise<void> {
    for (const { key, value, position, timestamp = '' } of originals)
      await this.send(topic, [
        { key, value, headers: { [ORIGIN_HEADER]: position, [TIME_HEADER]: timestamp } },
      ]);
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
    return this.producer.disconnect();
  }

  private named(topics: readonly Topic[]): string[] {
    return topics.map((topic) => this.prefix + topic);
  }

  private async send(topic: Topic, messages: Message[]): Promise<void> {
    try {
      await this.producer.connect();
      await this.producer.send({ topic: this.prefix + topic, messages, acks: -1 });
    } catch (error) {
      throw explain(error);
    }
  }

  private join(
    subscription: Subscription,
    mode: { fromBeginning: boolean; commit: boolean },
    signal: AbortSignal,
  ): Promise<void> {
    return consumeGroup(
      this.kafka,
      {
        ...mode,
        groupId: `${this.prefix}coursepulse.${subscription.name}`,
        topics: this.named(subscription.topics),
        batchSize: subscription.batchSize,
        sessionTimeout: this.settings.KAFKA_SESSION_TIMEOUT_MS,
      },
      async (slice) => subscription.handle(await whenAvailable(() => this.decode(slice), signal)),
      signal,
    );
  }

  private async decode({ topic: named, partition, messages, reassigned }: Slice): Promise<Batch> {
    const topic = named.slice(this.prefix.length) as Topic;
    const batch: Batch = { deliveries: [], undecodable: [], reassigned };
    for (const message of messages) {
      const position = originOf(message) ?? `${named}:${partition}:${message.offset}`;
      const received = {
        topic,
        position,
        timestamp: message.headers?.[TIME_HEADER]?.toString() ?? message.timestamp,
        bytes: message.value ?? Buffer.alloc(0),
      };
      try {
        if (!message.value)
          throw new BadRecord('a tombstone names no record; send its id with "deleted": true');
        batch.deliveries.push({
          ...received,
          value: await this.codec.decode(topic, message.value),
        } as Delivery);
      } catch (error) {
        if (!(error instanceof BadRecord)) throw error;
        batch.undecodable.push({ of: received, reason: error.message });
      }
    }
    return batch;
  }
}

function originOf({ headers }: KafkaMessage): string | undefined {
  return headers?.[ORIGIN_HEADER]?.toString().slice(0, 300);
}
