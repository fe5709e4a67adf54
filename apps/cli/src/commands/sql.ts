import { pipeline } from 'node:stream/promises';
import { UserError } from '@coursepulse/core';
import type { StoreOptions } from '../options.js';
import { note } from '../output.js';
import { absentFolder, locate, withWarehouse } from '../store.js';

export default async function sql(query: string, options: StoreOptions & { format?: string }): Promise<void> {
  if (!query.trim()) throw new UserError('The query is empty.');
  const absent = absentFolder(options);
  if (absent) note(`${absent} holds no data yet, so the views are empty. \`coursepulse run\` fills them.`);
  await withWarehouse(absent ? 'temporary' : locate(options), 'read', async (warehouse) => {
    await pipeline(
      await warehouse.exec(query, options.format ?? 'PrettyCompactNoEscapesMonoBlock'),
      process.stdout,
      { end: false },
    );
  });
}
