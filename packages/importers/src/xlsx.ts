import { unzipSync } from 'fflate';
import readWorkbook from 'read-excel-file/node';
import { UserError } from '@coursepulse/core';
import { plainName } from './aliases.js';
import type { Bytes } from './bytes.js';
import { quoted } from './explain.js';
import { type GridRow, gridTable, isBlank, plainCell } from './grid.js';
import { findHeader, type Header, SAMPLE_ROWS } from './header.js';
import type { Job } from './layout.js';
import { inMegabytes, MAX_WORKBOOK_BYTES } from './limits.js';
import type { Table } from './rows.js';

interface Sheet {
  sheet: string;
  data: unknown[][];
}

const BLOCK_ROWS = 1_000;

async function readSheets(bytes: Bytes, path: string): Promise<Sheet[]> {
  const check = (size: number): void => {
    if (size > MAX_WORKBOOK_BYTES)
      throw new UserError(
        `${path} is past the limit of ${inMegabytes(MAX_WORKBOOK_BYTES)} for an unpacked workbook. Save it as CSV.`,
      );
  };
  const chunks: Buffer[] = [];
  let [packed, unpacked] = [0, 0];
  for await (const chunk of bytes) {
    check((packed += chunk.length));
    chunks.push(chunk);
  }
  const zip = Buffer.concat(chunks);
  try {
    // This only lists the archive: nothing passes the filter.
    unzipSync(zip, { filter: ({ originalSize }) => (check((unpacked += originalSize)), false) });
    // Numbers stay as their digits, so that an id is not rounded.
    return await readWorkbook(zip, { trim: false, parseNumber: (digits) => digits });
  } catch (error) {
    if (error instanceof UserError) throw error;
    // The library's own message may quote a cell.
    throw new UserError(`${path} is a damaged xlsx workbook, or another kind of zip archive.`);
  }
}

function headerOf({ data }: Sheet, job: Job): Header | UserError {
  const text = (cell: unknown): string => ((plainCell(cell) ?? '') as string).toString();
  try {
    return findHeader(
      data.slice(0, SAMPLE_ROWS).map((cells) => cells.map(text)),
      job,
    );
  } catch (error) {
    if (error instanceof UserError) return error;
    throw error;
  }
}

function* rowsBelow(data: unknown[][], header: number): Generator<GridRow[]> {
  for (let from = header + 1; from < data.length; from += BLOCK_ROWS) {
    const rows = data.slice(from, from + BLOCK_ROWS).map((row, i) => {
      const cells = row.map((cell) => plainCell(cell ?? ''));
      return { line: from + i + 1, text: cells.join('\t'), cells };
    });
    yield rows.filter(({ cells }) => !cells.every(isBlank));
  }
}

/** Opens the sheet that is chosen, or else the only one that has the required columns. */
export async function openWorkbook(bytes: Bytes, job: Job): Promise<Table> {
  const { path, options } = job;
  const all = await readSheets(bytes, path);
  const namesOf = (sheets: Sheet[]): string => sheets.map(({ sheet }) => quoted(sheet)).join(', ');
  const chosen = all.filter(({ sheet }) => plainName(sheet) === plainName(options.sheet ?? sheet));
  if (chosen.length === 0)
    throw new UserError(`${path} has no sheet named ${options.sheet ?? ''}. It has ${namesOf(all)}.`);

  const tried = chosen.map((sheet) => ({ ...sheet, header: headerOf(sheet, job) }));
  const usable = tried.filter(({ header }) => !(header instanceof UserError));
  if (usable.length > 1)
    throw new UserError(`In ${path}, the sheets ${namesOf(usable)} could each be read. Pass --sheet NAME.`);
  const { sheet, data, header } =
    usable[0] ?? tried.reduce((a, b) => (b.data.length > a.data.length ? b : a));
  if (header instanceof UserError) throw header;

  const { layout, index } = header;
  const mapping = { ...layout.mapping, text: `sheet ${quoted(sheet)}, ${layout.mapping.text}` };
  return gridTable(all.length > 1 ? { ...layout, mapping } : layout, rowsBelow(data, index), job);
}
