import kafkajs, { type Kafka } from 'kafkajs';
import { log, type Settings, Unavailable, UserError } from '@coursepulse/core';
import { addDecompressors } from './compression.js';
import { patchKafkajs } from './patches.js';

addDecompressors();
patchKafkajs();

/** Failed requests, joins and reconnections: kafkajs logs these as errors, then recovers or throws. */
const ROUTINE = new Set(['Connection', 'BrokerPool', 'Runner', 'Consumer']);

export function createClient({ KAFKA_BROKERS: brokers }: Settings): Kafka {
  if (!brokers) {
    throw new UserError(
      'KAFKA_BROKERS is not set. For a local broker, run `npm run kafka` and set it to 127.0.0.1:9092.',
    );
  }
  return new kafkajs.Kafka({
    clientId: 'coursepulse',
    brokers,
    connectionTimeout: 10_000,
    logLevel: kafkajs.logLevel.WARN,
    logCreator:
      () =>
      ({ namespace, log: { message, topic, partition } }) => {
        if (!ROUTINE.has(namespace))
          log.warn({ topic: topic as unknown, partition: partition as unknown }, `Kafka: ${message}`);
      },
  });
}

/** Sorts a kafkajs failure into one to wait out and one that the user must mend. */
export function explain(error: unknown): unknown {
  if (!(error instanceof kafkajs.KafkaJSError)) return error;
  let cause: Error = error;
  while (cause.cause instanceof Error) cause = cause.cause;
  const passing =
    error instanceof kafkajs.KafkaJSNumberOfRetriesExceeded ||
    ('retriable' in cause && cause.retriable === true);
  return passing
    ? new Unavailable(`Kafka is unavailable: ${cause.message}.`)
    : new UserError(`Kafka refused: ${cause.message}.`);
}
