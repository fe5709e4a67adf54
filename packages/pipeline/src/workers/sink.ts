import { FORGOTTEN, withdrawal, type WithdrawnTopic } from '@coursepulse/events';
import type { Delivery, Worker } from '@coursepulse/stream';
import {
  eraseSubjects,
  STORED_TOPICS,
  type StoredTopic,
  storeRecords,
  type Warehouse,
} from '@coursepulse/warehouse';
import { labelled } from '../keys.js';
import { Suppression } from '../suppression.js';

type Stored = Pick<Delivery<StoredTopic>, 'topic' | 'value'>;
type OnWritten = (batch: Delivery<StoredTopic>[]) => void;

async function store(warehouse: Warehouse, records: readonly Stored[]): Promise<void> {
  for (const [topic, group] of Map.groupBy(records, ({ topic }) => topic))
    await storeRecords(
      warehouse,
      topic,
      group.map(({ value }) => value),
    );
}

/**
 * Writes labelled records and dead letters to their tables. A record of a forgotten person, which `forget` could not
 * find because it was still on its way, is withdrawn here, in the tables and on its stream.
 */
export function clickhouseSink(warehouse: Warehouse, onWritten?: OnWritten): Worker<StoredTopic> {
  const forgotten = new Suppression(warehouse);
  const isTheirs = (delivery: Delivery<StoredTopic>): delivery is Delivery<WithdrawnTopic> =>
    delivery.topic !== 'dead-letters' && forgotten.covers(delivery.value);
  const emptied = (delivery: Delivery<StoredTopic>): Stored =>
    delivery.topic === 'dead-letters' && forgotten.has(delivery.value.payload_digest)
      ? { ...delivery, value: { ...delivery.value, payload: Buffer.alloc(0) } }
      : delivery;

  return {
    name: 'clickhouse-sink',
    inputs: STORED_TOPICS,
    batchSize: 20_000,
    // Each insert makes a part that ClickHouse must merge.
    lingerMs: 1_000,
    async process(batch) {
      await forgotten.catchUp();
      await store(warehouse, batch.filter((delivery) => !isTheirs(delivery)).map(emptied));
      // Either this sees the person on the list, or `forget` sees the rows just written.
      await forgotten.catchUp(0);
      const theirs = batch.filter(isTheirs);
      const withdrawals = theirs.map(({ topic, value }) => labelled(topic, withdrawal(topic, value)));
      await store(warehouse, withdrawals);
      await eraseSubjects(warehouse, [...new Set(theirs.map(({ value }) => value.envelope.subject!))]);
      onWritten?.(batch);
      return {
        outputs: withdrawals.filter(
          (_, i) => theirs[i]!.value.envelope.version.revision < FORGOTTEN.revision,
        ),
      };
    },
  };
}

/** In one process there are no subscribers to tell. */
export function embeddedSink(warehouse: Warehouse, onWritten?: OnWritten): Worker<StoredTopic> {
  const sink = clickhouseSink(warehouse, onWritten);
  return {
    ...sink,
    process: async (batch, publish) => ({ ...(await sink.process(batch, publish)), outputs: [] }),
  };
}
