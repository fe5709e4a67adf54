import { readSettings } from '@coursepulse/core';
import { KafkaTransport } from '@coursepulse/stream/kafka';
import { migrate as migrateTables, pseudonymKey, Warehouse } from '@coursepulse/warehouse';
import type { StoreOptions } from '../options.js';
import { note, print } from '../output.js';
import { locate } from '../store.js';

export default async function migrate(options: StoreOptions): Promise<void> {
  const settings = readSettings();
  const location = locate(options);
  const warehouse = await Warehouse.open(location);
  try {
    const applied = await migrateTables(warehouse);
    await pseudonymKey(warehouse, settings.COURSEPULSE_PSEUDONYM_KEY);
    const where = 'url' in location ? new URL(location.url).origin : location.folder;
    await print([
      `Tables in ${where}: ${applied.length > 0 ? `applied ${applied.join(', ')}` : 'up to date'}`,
    ]);
  } finally {
    await warehouse.close();
  }

  if (!settings.KAFKA_BROKERS) {
    note('KAFKA_BROKERS is not set, so no topics were created.');
    return;
  }
  const created = await new KafkaTransport(settings).createTopics();
  await print([`Topics: ${created.length > 0 ? `created ${created.join(', ')}` : 'up to date'}`]);
}
