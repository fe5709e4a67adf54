import { readSettings, UserError } from '@coursepulse/core';
import { KafkaTransport } from '@coursepulse/stream/kafka';
import {
  ANALYST_ROLE,
  grantAnalystRole,
  migrate as migrateTables,
  pseudonymKey,
  setRetention,
  Warehouse,
} from '@coursepulse/warehouse';
import type { StoreOptions } from '../options.js';
import { note, plural, print } from '../output.js';
import { locate } from '../store.js';

export default async function migrate(options: StoreOptions & { analystRole?: boolean }): Promise<void> {
  const settings = readSettings();
  const location = locate(options);
  if (options.analystRole && 'folder' in location)
    throw new UserError(
      '--analyst-role needs a ClickHouse server in CLICKHOUSE_URL. For an embedded store, `coursepulse serve` gives read-only SQL.',
    );
  const warehouse = await Warehouse.open(location);
  try {
    const applied = await migrateTables(warehouse);
    await pseudonymKey(warehouse, settings.COURSEPULSE_PSEUDONYM_KEY);
    const where = 'url' in location ? new URL(location.url).origin : location.folder;
    await print([
      `Tables in ${where}: ${applied.length > 0 ? `applied ${applied.join(', ')}` : 'up to date'}`,
    ]);
    const { record_days, dead_letter_days } = await setRetention(warehouse, {
      record_days: settings.COURSEPULSE_RETENTION_DAYS,
      dead_letter_days: settings.COURSEPULSE_DEAD_LETTER_DAYS,
    });
    const span = (days: number): string => (days > 0 ? plural(days, 'day') : 'ever');
    note(`The tables keep records for ${span(record_days)}, and dead letters for ${span(dead_letter_days)}.`);
    if (options.analystRole) {
      await grantAnalystRole(warehouse);
      await print([
        `Role: ${ANALYST_ROLE} can read the views. Give it out with GRANT ${ANALYST_ROLE} TO name.`,
      ]);
    }
  } finally {
    await warehouse.close();
  }

  if (!settings.KAFKA_BROKERS) {
    note('KAFKA_BROKERS is not set, so no topics were created.');
    return;
  }
  const { created, retained } = await new KafkaTransport(settings).createTopics();
  await print([`Topics: ${created.length > 0 ? `created ${created.join(', ')}` : 'up to date'}`]);
  if (retained.length > 0) await print([`Retention: changed on ${retained.join(', ')}`]);
}
