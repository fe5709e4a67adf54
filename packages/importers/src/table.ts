import { UserError } from '@coursepulse/core';
import { openBinary } from './binary/table.js';
import { asUtf8, openBytes, peek, type Source } from './bytes.js';
import { NO_COLUMN } from './choices.js';
import type { Shape } from './columns.js';
import { openCsv } from './csv-table.js';
import { isBlank } from './grid.js';
import { isJson, openJson } from './json-table.js';
import type { Job } from './layout.js';
import { HEADER_SEARCH_LINES, MAX_RECORD_LENGTH } from './limits.js';
import { ratingReader, scaleWatcher } from './ratings.js';
import type { ReadOptions, Row, Table } from './rows.js';

/** The first four bytes of each binary format. */
const [ZIP, PARQUET, OLD_EXCEL] = ['504b0304', '50415231', 'd0cf11e0'];

async function openFormat(source: Source, job: Job): Promise<Table> {
  const { path, options } = job;
  if (source.magic === ZIP) return openBinary('xlsx', source, job);
  if (source.magic === PARQUET) return openBinary('Parquet', source, job);
  if (source.magic === OLD_EXCEL)
    throw new UserError(
      `${path} is an xls workbook, or has a password. Save it as xlsx or CSV, without one.`,
    );

  const [head, bytes] = await peek(
    asUtf8(source, options.encoding),
    (start) =>
      start.length >= MAX_RECORD_LENGTH ||
      start.toString('latin1').split('\n', HEADER_SEARCH_LINES + 1).length > HEADER_SEARCH_LINES,
  );
  const start = head.toString();
  return isJson(start, path) ? openJson(start, bytes, job) : openCsv(bytes, job);
}

/** Applies what the user has declared: values for empty fields, and the scale of the ratings. */
async function* declared(blocks: AsyncIterable<Row[]>, { path, shape, options }: Job): AsyncGenerator<Row[]> {
  const constants = Object.entries(options.set ?? {}).filter(([field]) => shape.fields.includes(field));
  const [readRating, watchScale] = [ratingReader(options.ratingScale), scaleWatcher(path)];
  for await (const block of blocks) {
    for (const [field, value] of constants) {
      for (const row of block) if ('values' in row && isBlank(row.values[field])) row.values[field] = value;
    }
    if (!shape.fields.includes('rating')) yield block;
    else {
      const rows = block.map(readRating);
      watchScale(rows);
      yield rows;
    }
  }
}

/**
 * Opens a file of any supported format, which its content tells. Fails at once if it cannot be read or lacks a
 * required column.
 */
export async function openTable(path: string, shape: Shape, options: ReadOptions = {}): Promise<Table> {
  const isRatingsOnly = shape.kind === 'review' && options.map?.text === NO_COLUMN;
  const required = shape.required.filter(
    (fields) => !isRatingsOnly && !fields.some((field) => options.set?.[field]),
  );
  const job = { path, shape: { ...shape, required }, options };
  const source = await openBytes(path, options.onBytes);
  const table = await openFormat(source, job).catch((error: unknown) => {
    source.close();
    throw error;
  });
  const close = (): void => {
    source.close();
    table.close?.();
  };
  async function* blocks(): AsyncGenerator<Row[]> {
    try {
      yield* declared(table.blocks, job);
    } finally {
      close();
    }
  }
  return { names: table.names, blocks: blocks(), close };
}
