import { fstatSync } from 'node:fs';
import { unzipSync } from 'fflate';
import readWorkbook from 'read-excel-file/node';
import { UserError } from '@coursepulse/core';
import type { GridRow } from '../grid.js';
import { inMegabytes, MAX_WORKBOOK_BYTES, SAMPLE_ROWS } from '../limits.js';
import { BLOCK_ROWS, type Decoder, plainCell, readRange } from './decoder.js';

function checkSize(bytes: number): void {
  if (bytes > MAX_WORKBOOK_BYTES)
    throw new UserError(
      `is past the limit of ${inMegabytes(MAX_WORKBOOK_BYTES)} for an unpacked workbook. Save it as CSV.`,
    );
}

function textsOf(row: unknown[]): string[] {
  return row.map((cell) => String(plainCell(cell ?? '')));
}

function* rowsBelow(data: unknown[][], header: number): Generator<GridRow[]> {
  for (let from = header + 1; from < data.length; from += BLOCK_ROWS) {
    yield data
      .slice(from, from + BLOCK_ROWS)
      .map(textsOf)
      .map((cells, i) => ({ line: from + i + 1, text: cells.join('\t'), cells }))
      .filter(({ text }) => text.trim());
  }
}

export async function decode(file: number): Promise<Decoder> {
  const { size } = fstatSync(file);
  checkSize(size);
  const zip = Buffer.from(readRange(file, 0, size));
  let unpacked = 0;
  // This only lists the archive: nothing passes the filter.
  unzipSync(zip, { filter: ({ originalSize }) => (checkSize((unpacked += originalSize)), false) });
  // Numbers stay as their digits, so that an id is not rounded.
  const sheets = await readWorkbook(zip, { trim: false, parseNumber: (digits) => digits });
  return {
    sheets: sheets.map(({ sheet, data }) => ({
      name: sheet,
      top: data.slice(0, SAMPLE_ROWS).map(textsOf),
      rows: data.length,
    })),
    select: ({ sheet, header }) => rowsBelow(sheets[sheet]!.data, header),
  };
}
