import { readSettings } from '@coursepulse/core';
import {
  expire,
  hasStore,
  type Location,
  migrate,
  mixedTasks,
  refreshRollups,
  serverOf,
  Warehouse,
} from '@coursepulse/warehouse';
import { DEFAULT_DATA, type StoreOptions } from './options.js';
import { note } from './output.js';

export function locate({ data }: StoreOptions): Exclude<Location, 'temporary'> {
  return (data === undefined && serverOf(readSettings())) || { folder: data ?? DEFAULT_DATA };
}

/** The folder, if it is to be the store but holds none yet. Commands that only read must not create it. */
export function absentFolder(options: StoreOptions): string | undefined {
  const location = locate(options);
  return 'folder' in location && !hasStore(location.folder) ? location.folder : undefined;
}

async function catchUp(warehouse: Warehouse): Promise<void> {
  await expire(warehouse);
  await refreshRollups(warehouse);
}

/** A server may be of an older release, or deny this user the view, and its queries must work all the same. */
async function noteMixed(warehouse: Warehouse): Promise<void> {
  const tasks = await mixedTasks(warehouse).catch(() => []);
  if (tasks.length > 0)
    note(
      `The stored ${tasks.join(', ')} labels come from more than one model; see the view label_models. \`coursepulse relabel\` mends that.`,
    );
}

/**
 * Opens the warehouse for `work`. It is migrated first, except that a reader never changes a server. After a writer,
 * the retention is applied and the rollups are brought up to date.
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
    if (access === 'write') await catchUp(warehouse);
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
    if ('folder' in location) await catchUp(warehouse);
    else if (refresh === 'always')
      await refreshRollups(warehouse).catch(() =>
        note('The rollups could not be refreshed, so they are shown as they were.'),
      );
    await noteMixed(warehouse);
    return work(warehouse);
  });
}
