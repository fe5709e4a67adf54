import type { FileHandle } from 'node:fs/promises';
import {
  type AsyncBuffer,
  type FileMetaData,
  parquetMetadataAsync,
  parquetScan,
  parquetSchema,
} from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import { UserError } from '@coursepulse/core';
import { type GridRow, gridTable, plainCell } from './grid.js';
import { findHeader } from './header.js';
import type { Job, Layout } from './layout.js';
import { inMegabytes, MAX_ROW_GROUP_BYTES, MAX_ROW_GROUP_VALUES } from './limits.js';
import type { Table } from './rows.js';

const BLOCK_ROWS = 1_000;

function damaged(path: string, error: unknown): UserError {
  // The library's own message may quote a cell.
  return error instanceof UserError
    ? error
    : new UserError(`${path} is a damaged Parquet file, or is encrypted or cut short.`);
}

async function bufferOf(handle: FileHandle): Promise<AsyncBuffer> {
  const { size } = await handle.stat();
  return {
    byteLength: size,
    async slice(start, end = size) {
      const bytes = new Uint8Array(Math.min(end, size) - start);
      await handle.read(bytes, 0, bytes.length, start);
      return bytes.buffer;
    },
  };
}

function checkSize({ row_groups }: FileMetaData, columns: string[], path: string): void {
  for (const group of row_groups) {
    const read = group.columns.flatMap(({ meta_data: chunk }) =>
      chunk && columns.includes(chunk.path_in_schema[0]!) ? [chunk] : [],
    );
    const bytes = read.reduce((sum, chunk) => sum + Number(chunk.total_uncompressed_size), 0);
    const values = read.reduce((sum, chunk) => sum + Number(chunk.num_values), 0);
    if (bytes > MAX_ROW_GROUP_BYTES || Math.max(values, Number(group.num_rows)) > MAX_ROW_GROUP_VALUES)
      throw new UserError(
        `${path} has a row group past the limit of ${inMegabytes(MAX_ROW_GROUP_BYTES)} unpacked, or of ` +
          `${MAX_ROW_GROUP_VALUES / 1e6} million values. Write it with smaller row groups.`,
      );
  }
}

/** Holds one row group at a time, and only the columns that are used. A row's line is its number. */
async function* rowsOf(file: AsyncBuffer, metadata: FileMetaData, layout: Layout): AsyncGenerator<GridRow[]> {
  const { names, used } = layout;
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

/** Takes over the file. */
export async function openParquet(handle: FileHandle, job: Job): Promise<Table> {
  const { path, options } = job;
  try {
    const file = await bufferOf(handle);
    const metadata = await parquetMetadataAsync(file);
    const names = parquetSchema(metadata).children.map(({ element }) => element.name);
    const { layout } = findHeader([names], job);
    checkSize(
      metadata,
      layout.used.map((i) => names[i]!),
      path,
    );
    async function* grid(): AsyncGenerator<GridRow[]> {
      try {
        for await (const rows of rowsOf(file, metadata, layout)) {
          options.onBytes?.((file.byteLength * rows.length) / Number(metadata.num_rows));
          yield rows;
        }
      } catch (error) {
        throw damaged(path, error);
      }
    }
    return { ...gridTable(layout, grid(), job), close: () => handle.close() };
  } catch (error) {
    await handle.close();
    throw damaged(path, error);
  }
}
