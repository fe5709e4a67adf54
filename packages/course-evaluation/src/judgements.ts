import { UserError } from '@coursepulse/core';
import { type Judgements, MAX_CRITERIA } from './ahp.js';

/** Lets 0.33 stand for 1/3, and 0.13 for 1/8. */
const TOLERANCE = 1.05;

function ratioOf(cell: string, pair: string): number | undefined {
  if (!cell) return undefined;
  const [, top, bottom = '1'] = /^=?(\d*[.,]?\d+)(?:\s*[/:]\s*(\d+))?$/.exec(cell) ?? [];
  const ratio = Number(top?.replace(',', '.')) / Number(bottom);
  if (ratio >= 1 / 9 / TOLERANCE && ratio <= 9) return ratio;
  throw new UserError(
    `${pair} is "${cell.slice(0, 30)}", and must be a number or fraction from 1/9 to 9. If a spreadsheet made it a date, write it as a decimal.`,
  );
}

/** Reads a square table, from each row's name and its cells by criterion. One side of the diagonal may be empty. */
export function parseJudgements(
  rows: readonly { criterion: string; cells: Record<string, string | undefined> }[],
): Judgements {
  const criteria = rows.map(({ criterion }) => criterion);
  if (criteria.length < 2 || criteria.length > MAX_CRITERIA)
    throw new UserError(`The matrix must compare 2 to ${MAX_CRITERIA} criteria, and has ${criteria.length}.`);
  const twice = criteria.find((name, i) => criteria.indexOf(name) < i);
  if (twice) throw new UserError(`The matrix has two rows for ${twice}.`);
  const rowless = Object.keys(rows[0]!.cells).find((name) => !criteria.includes(name));
  if (rowless) throw new UserError(`The matrix has a column for ${rowless}, but no row.`);

  const pair = (i: number, j: number): string => `${criteria[i]} against ${criteria[j]}`;
  const given = rows.map(({ cells }, i) => criteria.map((name, j) => ratioOf(cells[name] ?? '', pair(i, j))));
  const matrix = given.map((row, i) =>
    row.map((ratio, j) => {
      const opposite = given[j]![i];
      if (ratio && opposite && Math.abs(Math.log(ratio * opposite)) > Math.log(TOLERANCE))
        throw new UserError(
          i === j ? `${pair(i, j)} must be 1.` : `${pair(i, j)} must be the reciprocal of ${pair(j, i)}.`,
        );
      // The side that is 1 or more is the one that was written exactly.
      if (ratio && (!opposite || ratio >= opposite)) return ratio;
      if (opposite) return 1 / opposite;
      if (i === j) return 1;
      throw new UserError(`${pair(i, j)} is missing.`);
    }),
  );
  return { criteria, matrix };
}
