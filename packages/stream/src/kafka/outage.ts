import { Unavailable } from '@coursepulse/core';
import { explain } from './client.js';

/** kafkajs calls these final, but they pass once the brokers are back. */
const PASSING = new Set([
  'KafkaJSGroupCoordinatorNotFound',
  'KafkaJSLockTimeout',
  'BROKER_NOT_AVAILABLE',
  'REPLICA_NOT_AVAILABLE',
]);

/** The protocol's name for what went wrong, or else the class of the first cause. */
export function kindOf(error: unknown): string {
  if (!(error instanceof Error)) return '';
  const { cause, type, name } = error as Error & { type?: string };
  return type ?? (cause instanceof Error ? kindOf(cause) : name);
}

/** `explain`, for clients that must outlive the loss of a broker. */
export function explainOutage(error: unknown): unknown {
  const kind = kindOf(error);
  return PASSING.has(kind) ? new Unavailable(`Kafka is unavailable: ${kind}.`) : explain(error);
}
