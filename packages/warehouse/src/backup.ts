import { createWriteStream, existsSync, mkdirSync, readdirSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { promisify } from 'node:util';
import { createGzip, gunzip } from 'node:zlib';
import { UserError } from '@coursepulse/core';
import { migrate, refuseNewer, requireMigrated, RESTORING } from './migrations.js';
import { STORED_TOPICS, tableOf } from './rows.js';
import { pagesOf } from './table-pages.js';
import type { Warehouse } from './warehouse.js';

const [FORMAT, MANIFEST] = ['backup/1', 'backup.json'];
const RECORDS = [...STORED_TOPICS.map(tableOf), 'attempt_log', 'model_activations'];

/** Each table comes before those that are written ahead of it, so a copy taken during writes lacks nothing that it refers to. */
export const BACKED_UP = [
  'dead_letter_replays',
  ...RECORDS,
  ...['published_models', 'model_files', 'revisions', 'pseudonym_keys', 'forgotten'],
  ...['course_catalogues', 'weight_sets', 'retention_policies'],
];

export interface Manifest<Offsets> {
  format: string;
  migrations: string[];
  /** Where the workers stood before anything was copied. */
  offsets?: Offsets;
  /** Each file holds rows as gzipped lines of JSON arrays. */
  tables: { name: string; columns: string[]; files: string[] }[];
}

/** Copies all but the rollups into a new folder, which is private. The manifest is written last. */
export async function backUp(warehouse: Warehouse, folder: string, offsets?: unknown): Promise<void> {
  await requireMigrated(warehouse);
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
  } catch (error) {
    throw new UserError(`Cannot write to ${folder}: ${(error as NodeJS.ErrnoException).code}.`);
  }
  if (readdirSync(folder).length > 0)
    throw new UserError(`${folder} is not empty. A backup needs a new or empty folder.`);
  const applied = await warehouse.query<{ name: string }>(
    'SELECT DISTINCT name FROM schema_migrations ORDER BY name',
  );
  const manifest: Manifest<unknown> = {
    format: FORMAT,
    migrations: applied.map(({ name }) => name),
    offsets,
    tables: [],
  };
  const written = { mode: 0o600, flush: true };
  for (const name of BACKED_UP) {
    const { columns, pages } = await pagesOf(warehouse, name);
    const files: string[] = [];
    for await (const page of pages) {
      files.push(`${name}.${files.length + 1}.jsonl.gz`);
      await pipeline(page, createGzip({ level: 3 }), createWriteStream(join(folder, files.at(-1)!), written));
    }
    manifest.tables.push({ name, columns, files });
  }
  await writeFile(join(folder, MANIFEST), `${JSON.stringify(manifest, null, 2)}\n`, written);
}

async function readPart<T>(
  folder: string,
  file: string,
  read: (bytes: Buffer) => T | Promise<T>,
): Promise<T> {
  try {
    return await read(await readFile(join(folder, basename(file))));
  } catch {
    throw new UserError(`${join(folder, file)} is missing or damaged, so this is not a whole backup.`);
  }
}

export async function readBackup<Offsets>(folder: string): Promise<Manifest<Offsets>> {
  const manifest = await readPart(
    folder,
    MANIFEST,
    (bytes) => JSON.parse(bytes.toString()) as Manifest<Offsets>,
  );
  if (manifest.format !== FORMAT)
    throw new UserError(`The backup's format is ${manifest.format}, and this release needs ${FORMAT}.`);
  refuseNewer(manifest.migrations);
  for (const { name, columns, files } of manifest.tables) {
    if (!BACKED_UP.includes(name) || !columns.every((column) => /^\w+$/.test(column)))
      throw new UserError(
        `${join(folder, MANIFEST)} names a table or a column that coursepulse does not have.`,
      );
    const missing = files.find((file) => !existsSync(join(folder, file)));
    if (missing) throw new UserError(`${join(folder, missing)} is missing, so this is not a whole backup.`);
  }
  return manifest;
}

/**
 * Loads a backup into a store that has no records, and returns the number of rows. Columns go by name, so one that a
 * later migration added gets its default. Until this and `finish` are done, nothing else opens the store.
 */
export async function restore(
  warehouse: Warehouse,
  folder: string,
  { tables }: Manifest<unknown>,
  finish: () => Promise<void>,
): Promise<number> {
  await migrate(warehouse, true);
  const [state] = await warehouse.query<{ occupied: boolean }>(
    `SELECT toBool(countIf(name = '${RESTORING}') = 0 AND sumIf(total_rows, name IN {tables:Array(String)}) > 0) AS occupied
     FROM system.tables WHERE database = currentDatabase()`,
    { tables: [...RECORDS, 'forgotten'] },
  );
  if (state!.occupied)
    throw new UserError('This store holds data. Restore into a new folder or an empty database.');

  await warehouse.command(`CREATE VIEW IF NOT EXISTS ${RESTORING} AS SELECT 1`);
  let count = 0;
  for (const { name, columns, files } of tables) {
    await warehouse.command(`TRUNCATE TABLE ${name}`);
    for (const file of files) {
      const rows = await readPart(folder, file, async (bytes) =>
        (await promisify(gunzip)(bytes))
          .toString()
          .split('\n')
          .filter(Boolean)
          .map((line) => JSON.parse(line) as unknown[]),
      );
      await warehouse.insert(name, columns, rows);
      count += rows.length;
    }
  }
  await finish();
  await warehouse.command(`DROP VIEW ${RESTORING}`);
  return count;
}
