import { readSettings } from '@coursepulse/core';
import { workerOffsets } from '@coursepulse/stream/kafka';
import { backUp } from '@coursepulse/warehouse';
import { isOnKafka, requireStore } from '../deployment.js';
import type { StoreOptions } from '../options.js';
import { note, print } from '../output.js';
import { locate, withWarehouse } from '../store.js';

export default async function backup(folder: string, options: StoreOptions): Promise<void> {
  requireStore(options);
  // Taken first: all that lies before these offsets is in the tables, or still on a later topic.
  const offsets = isOnKafka(options) ? await workerOffsets(readSettings()) : undefined;
  await withWarehouse(locate(options), 'read', async (warehouse) => {
    await warehouse.becomeOnlyWriter();
    await backUp(warehouse, folder, offsets);
  });
  await print([`Backed up to ${folder}${offsets ? ", with the workers' offsets" : ''}.`]);
  note("It holds learners' text. Keep it as private as the store.");
}
