import { UserError } from '@coursepulse/core';

/** The worst and the best rating. The worst may be the higher number, as with German marks. */
export type RatingScale = readonly [worst: number, best: number];

const SCALE = /^(-?\d+(?:\.\d+)?) ?(?:-|–|\.\.|to) ?(-?\d+(?:\.\d+)?)$/;

/** Reads "1-10", "0..100" or "-2 to 2". It stands apart so that the command line need not load the importers. */
export function parseRatingScale(text: string): RatingScale {
  const [worst = NaN, best = NaN] = SCALE.exec(text.trim())?.slice(1).map(Number) ?? [];
  if (Math.abs(best - worst) > 0) return [worst, best];
  throw new UserError('A rating scale is written WORST-BEST, such as 1-10 or 0-100.');
}
