import { readSettings } from '@coursepulse/core';
import { enforce, owning } from '@coursepulse/pipeline';
import { type GroupOffset, planRewind } from '@coursepulse/stream/kafka';
import { readBackup, restore as load, suppressed, Warehouse } from '@coursepulse/warehouse';
import { isOnKafka } from '../deployment.js';
import type { StoreOptions } from '../options.js';
import { note, plural, print } from '../output.js';
import { locate } from '../store.js';

export default async function restore(folder: string, options: StoreOptions): Promise<void> {
  const settings = readSettings();
  const manifest = await readBackup<GroupOffset[]>(folder);
  const rewind =
    manifest.offsets && isOnKafka(options) ? await planRewind(settings, manifest.offsets) : undefined;
  const rows = await owning(async (own) => {
    const warehouse = own(await Warehouse.open(locate(options)));
    await warehouse.becomeOnlyWriter();
    return load(warehouse, folder, manifest, async () => {
      // Someone may have been forgotten while the backup was being taken. This also refreshes the rollups.
      await enforce({ warehouse, settings }, await suppressed(warehouse, 'subjects'));
      await rewind?.apply();
    });
  });
  await print([
    `Restored ${plural(rows, 'row')}.`,
    ...(rewind ? [`The workers will read ${plural(rewind.again, 'message')} again.`] : []),
  ]);
  if (rewind?.expired)
    note(`${plural(rewind.expired, 'message')} from after the backup had expired. Send that input again.`);
  if (manifest.offsets && !rewind)
    note(
      'KAFKA_BROKERS or CLICKHOUSE_URL is not in use, so no worker was taken back to the time of the backup.',
    );
  note('Run `coursepulse forget` again for anyone who was forgotten after the backup.');
}
