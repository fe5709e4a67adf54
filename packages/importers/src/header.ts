import { UserError } from '@coursepulse/core';
import { exactColumns, locateColumns } from './columns.js';
import { explainColumns } from './explain.js';
import { commonLayout, type Job, type Layout, plainLayout } from './layout.js';
import { HEADER_SEARCH_LINES } from './limits.js';

export interface Header {
  layout: Layout;
  /** Which of the rows it is, from 0. */
  index: number;
}

/** A cell that says "text" makes no header of its row, if a row above is as full and has a header's names. */
export function isBelowHeader(names: string[], above: readonly string[][], job: Job): boolean {
  const fieldsIn = (cells: string[]): number =>
    locateColumns(cells, job.shape, job.options, false).fields.length;
  return (
    fieldsIn(names) === 1 &&
    above.some((cells) => filled(cells) >= Math.max(2, filled(names)) && commonLayout(cells, job))
  );
}

/** The first of these rows that names the required columns exactly. */
function exactHeader(rows: readonly string[][], job: Job): Header | undefined {
  for (const [index, names] of rows.entries()) {
    const columns = exactColumns(names, job.shape, job.options);
    if (columns && !isBelowHeader(names, rows.slice(0, index), job))
      return { layout: plainLayout(names, columns, job), index };
  }
  return undefined;
}

function filled(cells: readonly string[]): number {
  return cells.filter((cell) => cell.trim()).length;
}

/**
 * A title such as "Feedback" is a common column name too, and so is many a cell. So the header is the first row
 * that is about as full as the fullest, unless a later one names more fields, and two at least.
 */
export function commonHeader(rows: readonly string[][], job: Job): Header {
  const top = rows.slice(0, HEADER_SEARCH_LINES);
  const fullest = Math.max(0, ...top.map(filled));
  if (fullest === 0) throw new UserError(`${job.path} is empty.`);
  const candidates = top
    .map((names, index) => ({ names, index, columns: locateColumns(names, job.shape, {}, false) }))
    .filter(({ names, columns }) => filled(names) > fullest / 2 || columns.fields.length > 1);
  const { names, index } = candidates.reduce((best, next) =>
    next.columns.fields.length > Math.max(1, best.columns.fields.length) ? next : best,
  );

  const layout = commonLayout(names, job);
  if (layout) return { layout, index };
  const columns = locateColumns(names, job.shape, job.options, false);
  throw new UserError(`In ${job.path}, ${explainColumns(names, columns, rows.slice(index + 1))}`);
}

/** For a file whose cells are already apart. */
export function findHeader(rows: readonly string[][], job: Job): Header {
  return exactHeader(rows.slice(0, HEADER_SEARCH_LINES), job) ?? commonHeader(rows, job);
}
