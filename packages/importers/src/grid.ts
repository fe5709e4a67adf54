import type { Job, Layout } from './layout.js';
import { withoutMarks } from './lines.js';
import { collector, type Row, type Table } from './rows.js';

/** One row of a table, in cells. */
export interface GridRow {
  line: number;
  /** The row as the file has it, if the file is text. */
  text: string;
  cells: readonly unknown[];
  fault?: string;
}

export function isBlank(cell: unknown): boolean {
  return typeof cell === 'string' ? !cell.trim() : cell === null || cell === undefined;
}

/** Reads the rows below a header. */
export function gridTable(layout: Layout, grid: AsyncIterable<GridRow[]>, job: Job): Table {
  const { names, partial, read, regroup } = layout;
  const collect = collector(job.path, job.options);
  const isHeader = (cells: readonly unknown[]): boolean =>
    names.length > 1 &&
    names.every((name, i) => typeof cells[i] === 'string' && name === cells[i].replace('\uFEFF', ''));

  async function* blocks(): AsyncGenerator<Row[]> {
    for await (const block of grid) {
      const rows: Row[] = [];
      for (const { line, text, cells, fault } of block) {
        // Where a broken row's columns are is not known, so none of it is kept if any must not be.
        if (fault) rows.push({ line, text: withoutMarks(text), fault, kept: partial ? '' : undefined });
        else if (!isHeader(cells)) collect(rows, read(cells), line, text);
      }
      yield rows;
    }
  }
  job.options.onMapping?.(layout.mapping, job.path);
  return { names, blocks: regroup ? regroup(blocks(), collect) : blocks() };
}
