import { findModel } from '@coursepulse/pipeline';
import { requireStore } from '../deployment.js';
import type { StoreOptions } from '../options.js';
import { note } from '../output.js';
import { locate, withWarehouse } from '../store.js';
import { prepareModelFolder } from '../write-file.js';

export default async function exportModel(
  name: string,
  options: StoreOptions & { out: string },
): Promise<void> {
  requireStore(options);
  const { id, family, directory } = await withWarehouse(locate(options), 'read', (warehouse) =>
    findModel(warehouse, name),
  );
  prepareModelFolder(options.out);
  directory.write(options.out);
  note(`Wrote the ${family} model ${id} to ${options.out}.`);
}
