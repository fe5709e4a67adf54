import { accessSync, constants, existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { type Settings, UserError } from '@coursepulse/core';
import { hasStore, type Location, pseudonymKey, requireMigrated, Warehouse } from '@coursepulse/warehouse';
import { examine, fail, type Finding, ok, skip, type Verdict, warn } from './finding.js';

/** The engine that the migrations and queries are tested on. */
const TESTED_VERSION = '26.7';

async function withOpen(location: Location, work: (open: Warehouse) => Promise<Verdict>): Promise<Verdict> {
  const warehouse = await Warehouse.open(location);
  return work(warehouse).finally(() => warehouse.close());
}

async function version(warehouse: Warehouse, where: string): Promise<Verdict> {
  const found = (await warehouse.query<{ version: string }>('SELECT version() AS version'))[0]!.version;
  return found.localeCompare(TESTED_VERSION, 'en', { numeric: true }) >= 0
    ? ok(`${found} ${where}`)
    : warn(`${found} ${where} is older than ${TESTED_VERSION}, which coursepulse is tested on. Upgrade it.`);
}

async function server(url: string): Promise<Verdict> {
  try {
    return await withOpen({ url }, (warehouse) => version(warehouse, `at ${new URL(url).origin}`));
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    const cause = error.message.split('\n')[0]!;
    return fail(
      `${cause} Check the database, user and password in CLICKHOUSE_URL, CLICKHOUSE_USER and CLICKHOUSE_PASSWORD.`,
    );
  }
}

function embedded(folder: string): Promise<Verdict> {
  if (hasStore(folder)) return withOpen({ folder }, (warehouse) => version(warehouse, `in ${folder}`));
  let parent = resolve(folder);
  while (!existsSync(parent)) parent = dirname(parent);
  accessSync(parent, constants.W_OK | constants.X_OK);
  return withOpen('temporary', (warehouse) => version(warehouse, `in process; ${folder} holds no data yet`));
}

async function key(warehouse: Warehouse, ownKey?: string): Promise<Verdict> {
  // Asking for a key that is not settled would settle it.
  if ((await warehouse.query('SELECT 1 FROM pseudonym_keys LIMIT 1')).length === 0)
    return skip('none yet; its first use settles it');
  await pseudonymKey(warehouse, ownKey);
  return ok(ownKey ? 'COURSEPULSE_PSEUDONYM_KEY is the key of this data' : 'kept in the store');
}

/** Only reads. A store that is not there is not created. */
export async function checkStore(
  location: Exclude<Location, 'temporary'>,
  settings: Settings,
  timeoutMs: number,
): Promise<Finding[]> {
  const how =
    'url' in location
      ? { fix: 'Check CLICKHOUSE_URL, and that the server is running.', timeoutMs }
      : { fix: 'Check that --data can be written to, and that chdb is installed. Or set CLICKHOUSE_URL.' };
  const reached = await examine({ name: 'clickhouse', ...how }, () =>
    'url' in location ? server(location.url) : embedded(location.folder),
  );
  if (reached.status === 'fail' || ('folder' in location && !hasStore(location.folder))) return [reached];

  const migrations = await examine({ name: 'migrations', ...how }, () =>
    withOpen(location, (warehouse) => requireMigrated(warehouse).then(() => ok('up to date'))),
  );
  if (migrations.status === 'fail') return [reached, migrations];
  return [
    reached,
    migrations,
    await examine({ name: 'pseudonym key', ...how }, () =>
      withOpen(location, (warehouse) => key(warehouse, settings.COURSEPULSE_PSEUDONYM_KEY)),
    ),
  ];
}
