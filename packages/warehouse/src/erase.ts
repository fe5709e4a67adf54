import { setTimeout } from 'node:timers/promises';
import { Unavailable } from '@coursepulse/core';
import { listParameter, type Params, type Warehouse } from './warehouse.js';

const [POLL_MS, PATIENCE_MS] = [300, 120_000];

/** Whether an expression is one of the keys that are passed to `erase`. */
export const IN_KEYS = `IN ${listParameter('keys')}`;

/**
 * Rewrites the parts that hold matching rows, on every replica, without them or with `change`. `where` must hold no
 * subquery, with which a mutation can hang for good. Digests that a query has found go in `keys`.
 */
export async function erase(
  warehouse: Warehouse,
  table: string,
  where: string,
  keys: readonly string[] = [''],
  change = 'DELETE',
): Promise<void> {
  const due: Params[] = [];
  for (const slice of warehouse.slices(keys)) {
    const params = { keys: slice.join() };
    if ((await warehouse.query(`SELECT 1 FROM ${table} WHERE ${where} LIMIT 1`, params)).length > 0)
      due.push(params);
  }
  // Mutations run in order, and those that wait together take one pass.
  for (const params of due)
    await warehouse.command(
      `ALTER TABLE ${table} ${change} WHERE ${where} SETTINGS mutations_sync = ${params === due.at(-1) ? 2 : 0}`,
      params,
    );
}

/** The distinct values of a query's column `key`. It is run for each slice of `among`, which it reads with `IN_KEYS`. */
export async function keysOf(
  warehouse: Warehouse,
  query: string,
  among: readonly string[] = [''],
): Promise<string[]> {
  const rows = await warehouse.lookUp<string, { key: string }>(query, among, (slice) => ({
    keys: slice.join(),
  }));
  return [...new Set(rows.map(({ key }) => key))];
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
