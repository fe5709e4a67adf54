import { setTimeout } from 'node:timers/promises';
import { Unavailable } from '@coursepulse/core';
import type { Params, Warehouse } from './warehouse.js';

/** Every replica has rewritten its parts before the statement returns. */
const MUTATING = 'SETTINGS mutations_sync = 2, allow_nondeterministic_mutations = 1';
const [POLL_MS, PATIENCE_MS] = [100, 300_000];

/** Rewrites the parts that hold matching rows, with `change` or else without them. Returns how many rows matched. */
export async function erase(
  warehouse: Warehouse,
  table: string,
  where: string,
  params: Params = {},
  change = 'DELETE',
): Promise<number> {
  const [found] = await warehouse.query<{ rows: number }>(
    `SELECT toFloat64(count()) AS rows FROM ${table} WHERE ${where}`,
    params,
  );
  if (found!.rows > 0) await warehouse.command(`ALTER TABLE ${table} ${change} WHERE ${where} ${MUTATING}`, params);
  return found!.rows;
}

/** Waits until the parts that have been replaced in these tables so far are off the disk. */
export async function oldPartsGone(warehouse: Warehouse, tables: readonly string[]): Promise<void> {
  const replaced = async (): Promise<string[]> => {
    const parts = await warehouse.query<{ path: string }>(
      `SELECT path FROM system.parts
       WHERE database = currentDatabase() AND table IN {tables:Array(String)} AND NOT active AND rows > 0 AND _state != ''`,
      { tables },
    );
    return parts.map(({ path }) => path);
  };
  const waiting = new Set(await replaced());
  for (let waited = 0; (await replaced()).some((path) => waiting.has(path)); waited += POLL_MS) {
    if (waited > PATIENCE_MS)
      throw new Unavailable('A long query keeps erased rows on the disk. Run this again when it has ended.');
    await setTimeout(POLL_MS);
  }
}
