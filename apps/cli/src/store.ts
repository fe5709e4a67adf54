import { readSettings } from '@coursepulse/core';
import { hasStore, type Location, migrate, refreshRollups, Warehouse } from '@coursepulse/warehouse';
import { DEFAULT_DATA, type StoreOptions } from './options.js';
import { note } from './output.js';

export function locate({ data }: StoreOptions): { url: string } | { folder: string } {
  const url = readSettings().CLICKHOUSE_URL;
  return data === undefined && url ? { url } : { folder: data ?? DEFAULT_DATA };
}

/** The folder, if it is to be the store but holds none yet. Commands that only read must not create it. */
export function absentFolder(options: StoreOptions): string | undefined {
  const location = locate(options);
  return 'folder' in location && !hasStore(location.folder) ? location.folder : undefined;
}

/**
 * Opens the warehouse for `work`. It is migrated first, except that a reader never changes a server. After a writer,
 * the rollups are brought up to date.
 */
export async function withWarehouse<T>(
  location: Location,
  access: 'read' | 'write',
  work: (warehouse: Warehouse) => Promise<T>,
): Promise<T> {
  const warehouse = await Warehouse.open(location);
  try {
    if (access === 'write') await warehouse.becomeOnlyWriter();
    if (access === 'write' || location === 'temporary' || 'folder' in location) await migrate(warehouse);
    const result = await work(warehouse);
    if (access === 'write') await refreshRollups(warehouse);
    return result;
  } finally {
    await warehouse.close();
  }
}

/** Opens the views, which are empty if there is no store. A server's rollups are refreshed only if `always`. */
export function withViews<T>(
  options: StoreOptions,
  refresh: 'always' | 'embedded',
  work: (warehouse: Warehouse) => Promise<T>,
): Promise<T> {
  const [absent, location] = [absentFolder(options), locate(options)];
  if (absent) note(`${absent} holds no data yet, so the views are empty. \`coursepulse run\` fills them.`);
  return withWarehouse(absent ? 'temporary' : location, 'read', async (warehouse) => {
    if ('folder' in location) await refreshRollups(warehouse);
    else if (refresh === 'always')
      await refreshRollups(warehouse).catch(() =>
        note('The rollups could not be refreshed, so they are shown as they were.'),
      );
    return work(warehouse);
  });
}
