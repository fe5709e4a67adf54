import { groupBy } from '@coursepulse/core';
import type { Worker } from '@coursepulse/stream';
import { STORED_TOPICS, type StoredTopic, storeRecords, type Warehouse } from '@coursepulse/warehouse';

/** Writes labelled records and dead letters to their tables. */
export function clickhouseSink(warehouse: Warehouse, onWritten?: () => void): Worker<StoredTopic> {
  return {
    name: 'clickhouse-sink',
    inputs: STORED_TOPICS,
    batchSize: 20_000,
    async process(batch) {
      for (const [topic, deliveries] of groupBy(batch, ({ topic }) => topic)) {
        await storeRecords(
          warehouse,
          topic,
          deliveries.map(({ value }) => value),
        );
      }
      onWritten?.();
      return { outputs: [] };
    },
  };
}
