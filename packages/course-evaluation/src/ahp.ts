import { cross, greatest, range, sum } from 'd3-array';
import { UserError } from '@coursepulse/core';

/** `matrix[i][j]` is how many times as much criterion i matters as criterion j. It is reciprocal. */
export interface Judgements {
  criteria: string[];
  matrix: number[][];
}

export interface Weighting {
  weights: Record<string, number>;
  eigenvalue: number;
  consistencyRatio: number;
}

/** Saaty's random index, for 3 to 15 criteria. */
const RANDOM_INDEX = [0.58, 0.9, 1.12, 1.24, 1.32, 1.41, 1.45, 1.49, 1.51, 1.48, 1.56, 1.57, 1.59];
export const MAX_CRITERIA = RANDOM_INDEX.length + 2;
const MAX_RATIO = 0.1;

/** The principal eigenvector, summing to 1. Power iteration converges to it, because the matrix is positive. */
function principal(matrix: number[][]): { vector: number[]; eigenvalue: number } {
  let [vector, eigenvalue] = [matrix.map(() => 1 / matrix.length), 0];
  for (let round = 0; round < 500; round++) {
    const product = matrix.map((row) => sum(row, (value, j) => value * vector[j]!));
    eigenvalue = sum(product);
    vector = product.map((value) => value / eigenvalue);
  }
  return { vector, eigenvalue };
}

const asRatio = (value: number): string =>
  value >= 1 ? `${Number(value.toFixed(1))}` : `1/${Number((1 / value).toFixed(1))}`;

/** The analytic hierarchy process. Refuses judgements that contradict each other. */
export function weigh({ criteria, matrix }: Judgements): Weighting {
  const size = criteria.length;
  const { vector, eigenvalue } = principal(matrix);
  const consistencyRatio =
    size > 2 ? Math.max(0, (eigenvalue - size) / (size - 1) / RANDOM_INDEX[size - 3]!) : 0;
  if (consistencyRatio < MAX_RATIO)
    return {
      weights: Object.fromEntries(criteria.map((name, i) => [name, vector[i]!])),
      eigenvalue,
      consistencyRatio,
    };

  const pairs = cross(range(size), range(size)).filter(([i, j]) => i < j);
  // Among three criteria every pair is equally far off, so the strongest judgement is named.
  const distance = ([i, j]: [number, number]): number =>
    Math.abs(Math.log((matrix[i]![j]! * vector[j]!) / vector[i]!)) +
    1e-6 * Math.abs(Math.log(matrix[i]![j]!));
  const [i, j] = greatest(pairs, distance)!;
  const others = range(size).filter((k) => k !== i && k !== j);
  const implied = Math.exp(sum(others, (k) => Math.log(matrix[i]![k]! * matrix[k]![j]!)) / others.length);
  throw new UserError(
    `The judgements contradict each other: their consistency ratio is ${consistencyRatio.toFixed(3)}, and must be under ${MAX_RATIO}. ` +
      `The worst pair is ${criteria[i]} against ${criteria[j]}, which is ${asRatio(matrix[i]![j]!)} where the others imply ${asRatio(implied)}.`,
  );
}
