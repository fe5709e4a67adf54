import type { Warehouse } from './warehouse.js';

/** Well under what ClickHouse accepts as one JSON row. */
const PART_BYTES = 3 * 1024 * 1024;

/** Safe to repeat. Nothing reads the files until an activation names their digest. */
export async function storeModelFiles(
  warehouse: Warehouse,
  digest: string,
  files: Record<string, Buffer>,
): Promise<void> {
  for (const [name, bytes] of Object.entries(files)) {
    for (let part = 0; part * PART_BYTES < bytes.length; part++) {
      const text = bytes.toString('base64', part * PART_BYTES, (part + 1) * PART_BYTES);
      await warehouse.insert(
        'model_files',
        ['digest', 'name', 'part', 'bytes_base64'],
        [[digest, name, part, text]],
      );
    }
  }
}

export async function loadModelFiles(warehouse: Warehouse, digest: string): Promise<Record<string, Buffer>> {
  const where = 'FROM model_files WHERE digest = {digest:String}';
  const parts = await warehouse.query<{ name: string; part: number }>(
    `SELECT DISTINCT name, part ${where} ORDER BY part`,
    { digest },
  );
  // A query for each part, because a large model would not fit in one string.
  const loaded = await Promise.all(
    parts.map(async ({ name, part }) => {
      const [row] = await warehouse.query<{ bytes_base64: string }>(
        `SELECT bytes_base64 ${where} AND name = {name:String} AND part = {part:UInt32} LIMIT 1`,
        { digest, name, part },
      );
      return { name, bytes: Buffer.from(row!.bytes_base64, 'base64') };
    }),
  );
  const files = [...Map.groupBy(loaded, ({ name }) => name)];
  return Object.fromEntries(
    files.map(([name, pieces]) => [name, Buffer.concat(pieces.map(({ bytes }) => bytes))]),
  );
}

export interface Published {
  digest: string;
  family: string;
  published_at: string;
}

/** Notes that all of a model's files are stored. */
export function notePublished(warehouse: Warehouse, digest: string, family: string): Promise<void> {
  return warehouse.insert('published_models', ['digest', 'family'], [[digest, family]]);
}

export function publishedModels(warehouse: Warehouse): Promise<Published[]> {
  return warehouse.query(
    'SELECT digest, family, published_at FROM published_models FINAL ORDER BY published_at',
  );
}
