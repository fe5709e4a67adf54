import { readSettings } from '@coursepulse/core';
import { hasStore, type Location, migrate, Warehouse } from '@coursepulse/warehouse';
import { DEFAULT_DATA, type StoreOptions } from './options.js';

export function locate({ data }: StoreOptions): { url: string } | { folder: string } {
  const url = readSettings().CLICKHOUSE_URL;
  return data === undefined && url ? { url } : { folder: data ?? DEFAULT_DATA };
}

/** The folder, if it is to be the store but holds none yet. Commands that only read must not create it. */
export function absentFolder(options: StoreOptions): string | undefined {
  const location = locate(options);
  return 'folder' in location && !hasStore(location.folder) ? location.folder : undefined;
}

/** Opens the warehouse for `work`. It is migrated first, except that a reader never changes a server. */
export async function withWarehouse<T>(
  location: Location,
  access: 'read' | 'write',
  work: (warehouse: Warehouse) => Promise<T>,
): Promise<T> {
  const warehouse = await Warehouse.open(location);
  try {
    if (access === 'write' || location === 'temporary' || 'folder' in location) await migrate(warehouse);
    return await work(warehouse);
  } finally {
    await warehouse.close();
  }
}
