import { randomUUID } from 'node:crypto';
import { readSettings } from '@coursepulse/core';
import { KafkaTransport } from '@coursepulse/stream/kafka';
import { withAdmin } from '../../packages/stream/src/kafka/admin.js';
import { createClient } from '../../packages/stream/src/kafka/client.js';
import { until } from './scratch.js';
import { collect } from './transport-contract.js';

export const SESSION_MS = 6000;
export const numbered = (n, key) => ({ key, value: JSON.stringify({ n }) });

/** Gives each test its own topics on the shared broker. */
export function kafkaTopics() {
  const { KAFKA_BROKERS } = process.env;
  const kafka = createClient(readSettings({ KAFKA_BROKERS }));
  const connections = [];
  let prefix;

  function transportFor(partitions) {
    const env = {
      KAFKA_BROKERS,
      KAFKA_TOPIC_PREFIX: prefix,
      KAFKA_PARTITIONS: `${partitions}`,
      KAFKA_SESSION_TIMEOUT_MS: `${SESSION_MS}`,
    };
    const transport = new KafkaTransport(readSettings(env));
    connections.push(() => transport.close());
    return transport;
  }

  async function open(partitions = 2) {
    const transport = transportFor(partitions);
    await transport.createTopics();
    return transport;
  }

  async function foreignProducer(options) {
    const producer = kafka.producer(options);
    await producer.connect();
    connections.push(() => producer.disconnect());
    return producer;
  }

  const send = (sender, ...messages) => sender.send({ topic: `${prefix}raw.posts`, messages });

  /** Creates a topic with one partition and these settings. Call it before `open`. */
  function configure(topic, name, value, ...more) {
    const topics = [
      { topic: prefix + topic, numPartitions: 1, configEntries: [{ name, value: `${value}` }, ...more] },
    ];
    return withAdmin(kafka, (admin) => admin.createTopics({ topics, waitForLeaders: false }));
  }

  async function firstNumbers(transport, count) {
    const worker = collect(transport, 'raw.posts');
    await until(() => worker.seen.length >= count);
    await worker.stop();
    return worker.seen.map(({ n }) => Number(n));
  }

  beforeEach(() => (prefix = `test-${randomUUID()}.`));
  afterEach(async () => {
    await Promise.all(connections.splice(0).map((close) => close()));
    await withAdmin(kafka, async (admin) =>
      admin.deleteTopics({ topics: (await admin.listTopics()).filter((topic) => topic.startsWith(prefix)) }),
    );
  });

  const named = (name) => prefix + name;
  return { kafka, named, transportFor, open, configure, foreignProducer, send, firstNumbers };
}
