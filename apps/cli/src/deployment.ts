import { readSettings, UserError } from '@coursepulse/core';
import { type Deployment, owning } from '@coursepulse/pipeline';
import { KafkaTransport } from '@coursepulse/stream/kafka';
import type { StoreOptions } from './options.js';
import { absentFolder, locate, withWarehouse } from './store.js';

/** Whether the store is a server that workers on Kafka fill. */
export function isOnKafka(options: StoreOptions): boolean {
  return 'url' in locate(options) && readSettings().KAFKA_BROKERS !== undefined;
}

/** A mistyped folder must not pass for an empty store. */
export function requireStore(options: StoreOptions): void {
  const absent = absentFolder(options);
  if (absent) throw new UserError(`There is no store in ${absent}. Name one with --data or CLICKHOUSE_URL.`);
}

/** Opens an existing store for writing, and Kafka too if its workers run there. */
export function withDeployment<T>(
  options: StoreOptions,
  work: (deployment: Deployment & { kafka?: KafkaTransport }) => Promise<T>,
): Promise<T> {
  requireStore(options);
  const settings = readSettings();
  return owning(async (own) => {
    const kafka = isOnKafka(options) ? own(new KafkaTransport(settings)) : undefined;
    await kafka?.check();
    return withWarehouse(locate(options), 'write', (warehouse) => work({ warehouse, settings, kafka }));
  });
}
