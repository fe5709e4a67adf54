import kafkajs, { type Kafka, type KafkaConfig } from 'kafkajs';
import { log, type Settings, UserError } from '@coursepulse/core';
import { addDecompressors } from './compression.js';
import { saslOf, tlsOf } from './credentials.js';
import { revealErrors } from './hidden-errors.js';
import { patchKafkajs } from './patches.js';

export { explain } from './failures.js';

addDecompressors();
patchKafkajs();
revealErrors();

/** Failed requests, logins, joins and reconnections: kafkajs logs these as errors, then recovers or throws. */
const ROUTINE = /^(Connection|BrokerPool|Runner|Consumer)$|Authenticator/;

export function groupOf({ KAFKA_TOPIC_PREFIX: prefix }: Settings, name: string): string {
  return `${prefix}coursepulse.${name}`;
}

export function createClient(settings: Settings, options?: Partial<KafkaConfig>): Kafka {
  const brokers = settings.KAFKA_BROKERS;
  if (!brokers) {
    throw new UserError(
      'KAFKA_BROKERS is not set. For a local broker, run `npm run kafka` and set it to 127.0.0.1:9092.',
    );
  }
  return new kafkajs.Kafka({
    clientId: 'coursepulse',
    brokers,
    ssl: tlsOf(settings),
    sasl: saslOf(settings),
    connectionTimeout: 10_000,
    logLevel: kafkajs.logLevel.WARN,
    logCreator:
      () =>
      ({ namespace, log: { message, topic, partition } }) => {
        if (!ROUTINE.test(namespace))
          log.warn({ topic: topic as unknown, partition: partition as unknown }, `Kafka: ${message}`);
      },
    ...options,
  });
}
