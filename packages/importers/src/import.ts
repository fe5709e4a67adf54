import type { Kind } from '@coursepulse/events';
import { BATCH_ROWS, inBatches } from './batches.js';
import { type DateOrder, provenOrder } from './dates.js';
import { fileStamper } from './identity.js';
import { type RawRecord, SHAPES, validate } from './records.js';
import type { FailedRow, ReadOptions, Row, Table } from './rows.js';
import { openTable } from './table.js';

export type ImportOptions = ReadOptions;

export type Imported = FailedRow | { line: number; record: RawRecord };

/** One date such as 25/03/2024 settles all the others, unless another date proves the opposite. */
function orderOf(rows: Row[]): DateOrder | undefined {
  const orders = new Set<DateOrder | undefined>();
  for (const row of rows) {
    if ('values' in row)
      orders
        .add(provenOrder(row.values.created_at ?? row.values.attempted_at))
        .add(provenOrder(row.values.updated_at));
  }
  orders.delete(undefined);
  return orders.size === 1 ? [...orders][0] : undefined;
}

async function* records(
  kind: Kind,
  blocks: AsyncIterable<Row[]>,
  order?: DateOrder,
): AsyncGenerator<Imported[]> {
  const stamp = fileStamper(kind);
  for await (const rows of inBatches(blocks, BATCH_ROWS[kind], ({ text }) => text.length)) {
    order ??= orderOf(rows);
    yield rows.map((row) => {
      if ('fault' in row) return row;
      const { line, text } = row;
      const result = validate(kind, row, order);
      if ('fault' in result) return { line, text: text.trimEnd(), ...result };
      stamp(result.record);
      return { line, record: result.record };
    });
  }
}

/** Opens a file of one kind of record. Each row comes out validated and with an id, or with its fault. */
export async function importRecords(
  kind: Kind,
  path: string,
  options: ImportOptions = {},
): Promise<Omit<Table, 'blocks'> & { batches: AsyncGenerator<Imported[]> }> {
  const { blocks, ...table } = await openTable(path, SHAPES[kind], options);
  return { ...table, batches: records(kind, blocks, options.dateOrder) };
}
