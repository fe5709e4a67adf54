import { pipeline } from 'node:stream/promises';
import { UserError } from '@coursepulse/core';
import type { StoreOptions } from '../options.js';
import { withViews } from '../store.js';

export default async function sql(query: string, options: StoreOptions & { format?: string }): Promise<void> {
  if (!query.trim()) throw new UserError('The query is empty.');
  await withViews(options, 'embedded', async (warehouse) => {
    await pipeline(
      await warehouse.exec(query, options.format ?? 'PrettyCompactNoEscapesMonoBlock'),
      process.stdout,
      { end: false },
    );
  });
}
