import { UserError } from '@coursepulse/core';
import { EXPORT_FORMATS, exportView } from '@coursepulse/warehouse';
import type { StoreOptions } from '../options.js';
import { print } from '../output.js';
import { withViews } from '../store.js';
import { writeResult } from '../write-file.js';

export default async function exportTo(
  view: string,
  options: StoreOptions & { out: string; course?: string },
): Promise<void> {
  const format = EXPORT_FORMATS.find((name) => options.out.toLowerCase().endsWith(`.${name}`));
  if (!format) throw new UserError('--out must end in .csv or .parquet.');
  await withViews(options, 'always', async (warehouse) =>
    writeResult(options.out, await exportView(warehouse, view, format, options.course)),
  );
  await print([options.out]);
}
