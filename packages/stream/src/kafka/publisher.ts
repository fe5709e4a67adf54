import type { Kafka, Message, Producer } from 'kafkajs';
import pRetry from 'p-retry';
import { BadRecord, Unavailable } from '@coursepulse/core';
import { explainOutage, kindOf } from './outage.js';
import { rememberingPartitioner } from './partitioner.js';

/** One request stays under the broker's default limit of 1 MB a batch, even if it all has one key. */
const REQUEST_BYTES = 900_000;
/** Covers a message's key, header and framing. */
const MESSAGE_OVERHEAD = 100;
const TOO_LARGE = new Set(['MESSAGE_TOO_LARGE', 'RECORD_LIST_TOO_LARGE']);

type Encoded = Message & { value: Buffer; headers?: Record<string, string> };

/** Sends messages in order, each acknowledged by all replicas. */
export class Publisher {
  private producer?: Producer;
  private closing: Promise<unknown> = Promise.resolve();

  constructor(private readonly kafka: Kafka) {}

  /** Throws `BadRecord` for a message that is too large for the topic by itself. */
  async publish<T>(topic: string, records: readonly T[], encode: (record: T) => Encoded): Promise<void> {
    let messages: Encoded[] = [];
    let bytes = 0;
    for (const record of records) {
      const message = encode(record);
      const size =
        message.value.length + Object.values(message.headers ?? {}).join().length + MESSAGE_OVERHEAD;
      if (bytes + size > REQUEST_BYTES && messages.length > 0) {
        await this.send(topic, messages);
        [messages, bytes] = [[], 0];
      }
      messages.push(message);
      bytes += size;
    }
    await this.send(topic, messages);
  }

  async close(): Promise<void> {
    this.discard();
    await this.closing;
  }

  private async send(topic: string, messages: Encoded[]): Promise<void> {
    const fits = await pRetry(() => this.request(topic, messages), {
      retries: 5,
      minTimeout: 200,
      randomize: true,
      maxRetryTime: 10_000,
      shouldRetry: ({ error }) => error instanceof Unavailable,
    });
    if (fits) return;
    if (messages.length === 1)
      throw new BadRecord(`a message of ${messages[0]!.value.length} bytes is too large for ${topic}`);
    await this.send(topic, messages.slice(0, messages.length >> 1));
    await this.send(topic, messages.slice(messages.length >> 1));
  }

  /** Resolves with false if the request is too large. */
  private async request(topic: string, messages: Encoded[]): Promise<boolean> {
    // kafkajs must not retry. It leaves out each broker that has answered once, so when a partition has just moved to
    // such a broker, it reports success for messages that it never sent.
    const producer = (this.producer ??= this.kafka.producer({
      allowAutoTopicCreation: false,
      createPartitioner: rememberingPartitioner,
      retry: { retries: 0 },
    }));
    try {
      await producer.connect();
      await producer.send({ topic, messages, acks: -1 });
      return true;
    } catch (error) {
      if (TOO_LARGE.has(kindOf(error))) return false;
      // A new producer asks who leads each partition now. After a time-out the old one would not.
      if (producer === this.producer) this.discard();
      throw explainOutage(error);
    }
  }

  private discard(): void {
    const done = this.producer?.disconnect().catch(() => undefined);
    this.closing = this.closing.then(() => done);
    this.producer = undefined;
  }
}
