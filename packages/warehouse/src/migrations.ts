import { readdirSync, readFileSync } from 'node:fs';
import { bundledPath, UserError } from '@coursepulse/core';
import { describeViews } from './dictionary/index.js';
import type { Warehouse } from './warehouse.js';

const FOLDER = bundledPath('infra', 'clickhouse');

async function pending(warehouse: Warehouse): Promise<string[]> {
  const known = readdirSync(FOLDER)
    .filter((name) => name.endsWith('.sql'))
    .sort();
  const [table] = await warehouse.query<{ result: number }>('EXISTS TABLE schema_migrations');
  const applied = table?.result
    ? await warehouse.query<{ name: string }>('SELECT name FROM schema_migrations')
    : [];
  const unknown = applied.find(({ name }) => !known.includes(name));
  if (unknown)
    throw new UserError(`A newer coursepulse has migrated this data (${unknown.name}). Upgrade to use it.`);
  return known.filter((name) => !applied.some((row) => row.name === name));
}

/**
 * Applies the files in `infra/clickhouse` that have not run yet, and returns their names. ClickHouse has no
 * transactions, so each statement must be safe to repeat. A statement ends with a semicolon at a line's end.
 */
export async function migrate(warehouse: Warehouse): Promise<string[]> {
  const names = await pending(warehouse);
  for (const name of names) {
    await warehouse.command(
      'CREATE TABLE IF NOT EXISTS schema_migrations (name String) ENGINE = ReplacingMergeTree ORDER BY name',
    );
    const script = readFileSync(`${FOLDER}/${name}`, 'utf8').replace(/^--.*\n/gm, '');
    for (const statement of script.split(/;$/m)) if (statement.trim()) await warehouse.command(statement);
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
