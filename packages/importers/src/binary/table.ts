import { UserError } from '@coursepulse/core';
import { plainName } from '../aliases.js';
import { seekable, type Source } from '../bytes.js';
import { quoted } from '../explain.js';
import { type GridRow, gridTable } from '../grid.js';
import { findHeader, type Header } from '../header.js';
import type { Job } from '../layout.js';
import type { Table } from '../rows.js';
import type { BinaryFormat, Sheet } from './decoder.js';
import { RemoteDecoder } from './remote.js';

/** Many times what a sound file takes, even on a busy machine. */
function patience(bytes: number, rows = 0): number {
  return 15 + bytes / 50_000 + Math.min(rows / 20_000, 300);
}

function headerOf({ top }: Sheet, job: Job): Header | UserError {
  try {
    return findHeader(top, job);
  } catch (error) {
    if (error instanceof UserError) return error;
    throw error;
  }
}

/** The sheet that is named, or else the only one that has the required columns. */
function choose(all: Sheet[], wanted: string | undefined, job: Job): [Sheet, Header] {
  const namesOf = (sheets: Sheet[]): string => sheets.map(({ name }) => quoted(name)).join(', ');
  const tried = all
    .filter(({ name }) => plainName(name) === plainName(wanted ?? name))
    .map((sheet) => [sheet, headerOf(sheet, job)] as const);
  if (tried.length === 0)
    throw new UserError(`${job.path} has no sheet${wanted ? ` named ${wanted}, only ${namesOf(all)}` : ''}.`);

  const usable = tried.filter(([, header]) => !(header instanceof UserError));
  if (usable.length > 1) {
    const names = namesOf(usable.map(([sheet]) => sheet));
    throw new UserError(`In ${job.path}, the sheets ${names} could each be read. Pass --sheet NAME.`);
  }
  const [sheet, header] = usable[0] ?? tried.reduce((a, b) => (b[0].rows > a[0].rows ? b : a));
  if (header instanceof UserError) throw header;
  return [sheet, header];
}

/** Opens a workbook or a Parquet file. */
export async function openBinary(format: BinaryFormat, source: Source, job: Job): Promise<Table> {
  const file = await seekable(job.path, source);
  const { size } = await file.stat();
  const decoder = new RemoteDecoder(file.fd, format, job.path);
  await file.close();
  try {
    const sheets = await decoder.call('open', format, patience(size));
    const [sheet, { layout, index }] = choose(sheets, format === 'xlsx' ? job.options.sheet : undefined, job);
    const seconds = patience(size, sheet.rows);
    await decoder.call('select', { sheet: sheets.indexOf(sheet), header: index, used: layout.used }, seconds);

    async function* grid(): AsyncGenerator<GridRow[]> {
      for (let rows; (rows = await decoder.call('next', null, seconds));) {
        if (!source.zipped) job.options.onBytes?.((size * rows.length) / sheet.rows);
        yield rows;
      }
    }
    const prefix = sheets.length > 1 ? `sheet ${quoted(sheet.name)}, ` : '';
    const mapping = { ...layout.mapping, text: prefix + layout.mapping.text };
    return { ...gridTable({ ...layout, mapping }, grid(), job), close: () => decoder.close() };
  } catch (error) {
    decoder.close();
    throw error;
  }
}
