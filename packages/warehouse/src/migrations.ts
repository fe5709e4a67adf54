import { readdirSync, readFileSync } from 'node:fs';
import { bundledPath, UserError } from '@coursepulse/core';
import { describeViews } from './dictionary/index.js';
import type { Warehouse } from './warehouse.js';

const FOLDER = bundledPath('infra', 'clickhouse');

/** A view that is there while a restore is under way. */
export const RESTORING = 'restore_unfinished';

function known(): string[] {
  return readdirSync(FOLDER)
    .filter((name) => name.endsWith('.sql'))
    .sort();
}

export function refuseNewer(applied: readonly string[]): void {
  const names = known();
  const unknown = applied.find((name) => !names.includes(name));
  if (unknown)
    throw new UserError(`A newer coursepulse has migrated this data (${unknown}). Upgrade to use it.`);
}

async function pending(warehouse: Warehouse, restoring = false): Promise<string[]> {
  const tables = await warehouse.query<{ name: string }>(
    `SELECT name FROM system.tables WHERE database = currentDatabase() AND name IN ('schema_migrations', '${RESTORING}')`,
  );
  if (!restoring && tables.some(({ name }) => name === RESTORING))
    throw new UserError('A restore into this store has not finished. Run `coursepulse restore` again.');
  const applied = tables.some(({ name }) => name === 'schema_migrations')
    ? await warehouse.query<{ name: string }>('SELECT name FROM schema_migrations')
    : [];
  refuseNewer(applied.map(({ name }) => name));
  return known().filter((name) => !applied.some((row) => row.name === name));
}

/** Only a Replicated database takes each statement to every replica, and only replicated tables take the rows there. */
async function checkEngine(warehouse: Warehouse): Promise<void> {
  const [database] = await warehouse.query<{ engine: string }>(
    'SELECT engine FROM system.databases WHERE name = currentDatabase()',
  );
  if (warehouse.replicated === (database!.engine === 'Replicated')) return;
  throw new UserError(
    warehouse.replicated
      ? 'CLICKHOUSE_REPLICATED needs a database that was created with ENGINE = Replicated. See docs/operations.md.'
      : 'This database is replicated. Set CLICKHOUSE_REPLICATED=on, or its tables would not be.',
  );
}

/**
 * Applies the files in `infra/clickhouse` that have not run yet, and returns their names. ClickHouse has no
 * transactions, so each statement must be safe to repeat. A statement ends with a semicolon at a line's end.
 */
export async function migrate(warehouse: Warehouse, restoring = false): Promise<string[]> {
  const names = await pending(warehouse, restoring);
  if (names.length > 0) await checkEngine(warehouse);
  const apply = (statement: string): Promise<void> =>
    warehouse.command(
      warehouse.replicated ? statement.replace(/ENGINE = (?=\w*MergeTree)/, '$&Replicated') : statement,
    );
  for (const name of names) {
    await apply(
      'CREATE TABLE IF NOT EXISTS schema_migrations (name String) ENGINE = ReplacingMergeTree ORDER BY name',
    );
    const script = readFileSync(`${FOLDER}/${name}`, 'utf8').replace(/^--.*\n/gm, '');
    for (const statement of script.split(/;$/m)) if (statement.trim()) await apply(statement);
    if (name === names.at(-1)) await describeViews(warehouse);
    await warehouse.insert('schema_migrations', ['name'], [[name]]);
  }
  return names;
}

export async function requireMigrated(warehouse: Warehouse): Promise<void> {
  if ((await pending(warehouse)).length > 0) {
    throw new UserError('The ClickHouse tables are missing or out of date. Run `coursepulse migrate` first.');
  }
}
