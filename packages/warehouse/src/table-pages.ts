import type { Readable } from 'node:stream';
import type { Params, Warehouse } from './warehouse.js';

const PAGE_BYTES = 8_000_000;

interface Column {
  name: string;
  type: string;
}

/** `key > {bound}`, spelt out so that the primary index is used. */
function beyond([first, ...rest]: Column[], bound: string): string {
  if (!first) return 'false';
  const value = `{${bound}_${first.name}:${first.type}}`;
  return `(${first.name} > ${value} OR ${first.name} = ${value} AND ${beyond(rest, bound)})`;
}

function asParams(bound: string, key: Params = {}): Params {
  return Object.fromEntries(Object.entries(key).map(([name, value]) => [`${bound}_${name}`, value]));
}

/**
 * Reads a table's current rows as lines of JSON arrays, in pages of bounded size. A page is a range of the sort key, so all copies
 * of a record are in one page, whatever is merged meanwhile.
 */
export async function pagesOf(
  warehouse: Warehouse,
  table: string,
  pageBytes: number = PAGE_BYTES,
): Promise<{ columns: string[]; pages: AsyncGenerator<Readable> }> {
  const columns = await warehouse.query<Column>(
    `SELECT name, type FROM system.columns
     WHERE database = currentDatabase() AND table = {table:String} AND default_kind != 'MATERIALIZED' ORDER BY position`,
    { table },
  );
  const [shape] = await warehouse.query<{ engine: string; sorting_key: string; row_bytes: number }>(
    `SELECT engine, sorting_key, toFloat64(ifNull(total_bytes_uncompressed, 0) / greatest(total_rows, 1)) AS row_bytes
     FROM system.tables WHERE database = currentDatabase() AND name = {table:String}`,
    { table },
  );
  const key = shape!.sorting_key.split(', ').flatMap((part) => columns.filter(({ name }) => name === part));
  const [all, keys] = [columns, key].map((list) => list.map(({ name }) => name).join());
  const final = shape!.engine.includes('Replacing') ? 'FINAL' : '';
  const rows = Math.floor(pageBytes / (shape!.row_bytes + 1));

  async function* pages(): AsyncGenerator<Readable> {
    let from: Params | undefined;
    do {
      const where = `WHERE ${from ? beyond(key, 'from') : 'true'}`;
      const params = asParams('from', from);
      const [to] = keys
        ? await warehouse.query<Params>(
            `SELECT ${keys} FROM ${table} ${where} ORDER BY ${keys} LIMIT 1 OFFSET ${rows}`,
            params,
          )
        : [];
      const page = `SELECT ${all} FROM ${table} ${final} ${where} AND NOT ${to ? beyond(key, 'to') : 'false'}`;
      yield await warehouse.exec(page, 'JSONCompactEachRow', { ...params, ...asParams('to', to) });
      from = to;
    } while (from);
  }
  return { columns: columns.map(({ name }) => name), pages: pages() };
}
