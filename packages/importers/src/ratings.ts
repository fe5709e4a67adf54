import { UserError } from '@coursepulse/core';
import { keptOf } from './persons.js';
import { textOf } from './pick.js';
import type { RatingScale } from './rating-scale.js';
import type { Row } from './rows.js';
import { toNumber } from './values.js';

const NUMBER = String.raw`-?\d{1,9}(?:[.,]\d{1,9})?`;
/** "4 stars", "4/5", "4 out of 5 stars" and "4 - Good". */
const WORDED = new RegExp(
  String.raw`^(${NUMBER})(?: ?(?:/|out of) ?(\d+))?(?: ?stars?| [-–=] \p{L}[\p{L} ]*)?$`,
  'iu',
);
/** The first ratings of a file show whether it has another scale. */
const WATCHED = 1_000;

function numberIn(rating: unknown, best: number): number {
  const text = textOf(rating);
  const [, number = text, outOf = best] = WORDED.exec(text) ?? [];
  return Number(outOf) === best ? toNumber(number) : NaN;
}

/** Puts the ratings of one file on the scale of 1 to 5. What is no number is left for validation to name. */
export function ratingReader(scale: RatingScale | undefined): (row: Row) => Row {
  const [worst, best] = scale ?? [1, 5];
  return (row) => {
    if ('fault' in row || (row.exact && !scale)) return row;
    const { line, text, values, partial } = row;
    const rating = numberIn(values.rating, best);
    if (Number.isNaN(rating)) return row;
    const share = (rating - worst) / (best - worst);
    const isOnScale = share >= 0 && share <= 1;
    // Off the scale, 0 is how many systems say "not rated".
    if (!isOnScale && rating !== 0 && scale) {
      const fault = `rating must be a number from ${worst} to ${best}`;
      return { line, text: text.trimEnd(), fault, kept: keptOf(values, partial) };
    }
    values.rating = isOnScale && scale ? Math.round(1000 + 4000 * share) / 1000 : rating;
    return row;
  };
}

/** With a scale of 1 to 10 undeclared, the poor ratings would be stored as good ones and the rest rejected. */
export function scaleWatcher(path: string): (rows: Row[]) => void {
  let [seen, beyond, highest] = [0, 0, 0];
  return (rows) => {
    if (seen >= WATCHED) return;
    for (const row of rows) {
      const rating = 'values' in row && !row.exact ? row.values.rating : undefined;
      if (typeof rating !== 'number' || rating > 100) continue;
      seen++;
      if (rating > 5) [beyond, highest] = [beyond + 1, Math.max(highest, rating)];
    }
    if (beyond > 1 && beyond >= seen / 5)
      throw new UserError(
        `In ${path}, ratings go up to ${highest}. Declare the scale, as in --rating-scale ` +
          `${highest > 10 ? '0-100' : '1-10'}, or leave them out with --map rating=-.`,
      );
  };
}
