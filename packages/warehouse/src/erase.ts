import { setTimeout } from 'node:timers/promises';
import { Unavailable } from '@coursepulse/core';
import type { Params, Warehouse } from './warehouse.js';

/** Every replica has rewritten its parts before the statement returns. */
const MUTATING = 'SETTINGS mutations_sync = 2, allow_nondeterministic_mutations = 1';
const [POLL_MS, PATIENCE_MS] = [300, 120_000];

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
  if (found!.rows > 0)
    await warehouse.command(`ALTER TABLE ${table} ${change} WHERE ${where} ${MUTATING}`, params);
  return found!.rows;
}

/** Waits until the parts that have been replaced in these tables so far are off the disk. */
export async function oldPartsGone(warehouse: Warehouse, tables: readonly string[]): Promise<void> {
  const replaced = (): Promise<{ table: string; path: string }[]> =>
    // Naming `_state` also lists the parts that are just being removed.
    warehouse.query(
      `SELECT table, path FROM system.parts
       WHERE database = currentDatabase() AND table IN {tables:Array(String)} AND _state IN ('Outdated', 'Deleting') AND rows > 0`,
      { tables },
    );
  const deadline = Date.now() + PATIENCE_MS;
  let left = await replaced();
  const waiting = new Set(left.map(({ path }) => path));
  while (left.length > 0) {
    if (Date.now() > deadline)
      throw new Unavailable('A long query keeps erased rows on the disk. Run this again when it has ended.');
    // By itself, a table looks for them only every few minutes.
    for (const table of new Set(left.map((part) => part.table)))
      await warehouse.command(`SYSTEM START CLEANUP ${table}`);
    await setTimeout(POLL_MS);
    left = (await replaced()).filter(({ path }) => waiting.has(path));
  }
}
