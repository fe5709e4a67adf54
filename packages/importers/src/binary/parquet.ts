import { fstatSync } from 'node:fs';
import {
  type AsyncBuffer,
  type FileMetaData,
  parquetMetadataAsync,
  parquetScan,
  parquetSchema,
} from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import { UserError } from '@coursepulse/core';
import type { GridRow } from '../grid.js';
import { inMegabytes, MAX_ROW_GROUP_BYTES, MAX_ROW_GROUP_VALUES } from '../limits.js';
import { BLOCK_ROWS, type Decoder, plainCell, readRange } from './decoder.js';

function checkSize({ row_groups }: FileMetaData, columns: string[]): void {
  for (const group of row_groups) {
    const read = group.columns.flatMap(({ meta_data: chunk }) =>
      chunk && columns.includes(chunk.path_in_schema[0]!) ? [chunk] : [],
    );
    const bytes = read.reduce((sum, chunk) => sum + Number(chunk.total_uncompressed_size), 0);
    const values = read.reduce((sum, chunk) => sum + Number(chunk.num_values), 0);
    if (bytes > MAX_ROW_GROUP_BYTES || Math.max(values, Number(group.num_rows)) > MAX_ROW_GROUP_VALUES)
      throw new UserError(
        `has a row group past the limit of ${inMegabytes(MAX_ROW_GROUP_BYTES)} unpacked, or of ` +
          `${MAX_ROW_GROUP_VALUES / 1e6} million values. Write it with smaller row groups.`,
      );
  }
}

/** Holds one row group at a time, and only the columns that are used. A row's line is its number. */
async function* rowsOf(
  file: AsyncBuffer,
  metadata: FileMetaData,
  names: string[],
  used: number[],
): AsyncGenerator<GridRow[]> {
  const scan = await parquetScan({ file, metadata, compressors });
  for (const { rowStart, rowEnd } of scan.ranges) {
    const columns: ArrayLike<unknown>[] = [];
    for (const i of used) columns.push(await scan.readColumn({ column: names[i]!, rowStart, rowEnd }));
    if (columns.some(({ length }) => length !== rowEnd - rowStart)) throw new Error('A column is cut short.');
    for (let from = rowStart; from < rowEnd; from += BLOCK_ROWS) {
      yield Array.from({ length: Math.min(BLOCK_ROWS, rowEnd - from) }, (_, row) => {
        const cells: unknown[] = [];
        used.forEach((index, i) => (cells[index] = plainCell(columns[i]![from - rowStart + row]) ?? null));
        return { line: from + row + 1, text: JSON.stringify(cells), cells };
      });
    }
  }
}

export async function decode(descriptor: number): Promise<Decoder> {
  const { size } = fstatSync(descriptor);
  const file: AsyncBuffer = {
    byteLength: size,
    slice: (start, end = size) => readRange(descriptor, start, Math.min(end, size)),
  };
  const metadata = await parquetMetadataAsync(file);
  const names = parquetSchema(metadata).children.map(({ element }) => element.name);
  const rows = metadata.row_groups.reduce((sum, group) => sum + Number(group.num_rows), 0);
  if (rows !== Number(metadata.num_rows) || names.some((name) => typeof name !== 'string'))
    throw new Error('The footer is damaged.');
  return {
    sheets: [{ name: '', top: [names], rows }],
    select({ used }) {
      checkSize(
        metadata,
        used.map((i) => names[i]!),
      );
      return rowsOf(file, metadata, names, used);
    },
  };
}
