import betainc from '@stdlib/math-base-special-betainc';
import gammainc from '@stdlib/math-base-special-gammainc';
import { range, sum } from 'd3-array';
import { EigenvalueDecomposition, Matrix } from 'ml-matrix';

/** All that the tests need of one group. */
export interface Sums {
  count: number;
  /** For each variable. */
  totals: number[];
  /** For each pair of variables. */
  products: number[][];
}

/** A test that the data cannot support says why. */
type Test<Result> = Result | { message: string };

export interface Comparison {
  box: Test<{ m: number; chi_square: number; df: number; p: number }>;
  pillai: Test<{ trace: number; f: number; df1: number; df2: number; p: number }>;
  variables: {
    means: number[];
    deviations: number[];
    test: Test<{ f: number; df2: number; eta_squared: number; p: number }>;
  }[];
}

const fTail = (f: number, df1: number, df2: number): number =>
  betainc((df1 * f) / (df1 * f + df2), df1 / 2, df2 / 2, true, true);

/** Sums of squares and products about the mean. */
function scatter({ count, totals, products }: Sums): Matrix {
  return new Matrix(
    products.map((row, i) => row.map((product, j) => product - (totals[i]! * totals[j]!) / count)),
  );
}

/** The eigenvalues that are more than rounding error, with their vectors. */
function spectrum(symmetric: Matrix): { value: number; vector: Matrix }[] {
  const { realEigenvalues: values, eigenvectorMatrix } = new EigenvalueDecomposition(symmetric, {
    assumeSymmetric: true,
  });
  const floor = 1e-11 * Math.max(...values, 1);
  return values
    .map((value, i) => ({ value, vector: eigenvectorMatrix.getColumnVector(i) }))
    .filter(({ value }) => value > floor);
}

/** Box's M, by its chi-square approximation. */
function boxM(groups: Sums[], within: Matrix): Comparison['box'] {
  const size = within.rows;
  const dfs = groups.map(({ count }) => count - 1);
  const logDeterminant = (sums: Matrix, df: number): number => {
    const values = spectrum(sums);
    return values.length < size ? NaN : sum(values, ({ value }) => Math.log(value / df));
  };
  const m = groups.reduce(
    (rest, group, i) => rest - dfs[i]! * logDeterminant(scatter(group), dfs[i]!),
    sum(dfs) * logDeterminant(within, sum(dfs)),
  );
  if (Number.isNaN(m))
    return {
      message:
        "Box's M is undefined: within a group, a topic's count never varies or follows from the others.",
    };
  const correction =
    ((sum(dfs, (df) => 1 / df) - 1 / sum(dfs)) * (2 * size ** 2 + 3 * size - 1)) / (6 * (size + 1));
  const [chi_square, df] = [Math.max(0, m * (1 - correction)), (size * (size + 1)) / 2];
  return { m, chi_square, df, p: gammainc(chi_square / 2, df / 2, true, true) };
}

/** Pillai's trace, whose F is exact for two groups. Variables that follow from the others add no degree of freedom. */
function pillaiTrace(gap: Matrix, within: Matrix, count: number): Comparison['pillai'] {
  const directions = spectrum(Matrix.add(within, gap.mmul(gap.transpose())));
  const trace = sum(directions, ({ value, vector }) => vector.dot(gap) ** 2 / value);
  const [df1, df2] = [directions.length, count - directions.length - 1];
  if (df1 === 0) return { message: 'MANOVA is undefined: every review has the same topics.' };
  if (df2 < 1)
    return { message: `MANOVA needs at least ${within.rows + 2} reviews for ${within.rows} topics.` };
  if (trace > 1 - 1e-9) return { message: 'MANOVA is undefined: the topics separate the groups completely.' };
  const f = ((trace / (1 - trace)) * df2) / df1;
  return { trace, f, df1, df2, p: fTail(f, df1, df2) };
}

/** Compares two groups, each of at least two observations, on all variables at once and on each. */
export function compareGroups(groups: [Sums, Sums]): Comparison {
  const [a, b] = groups;
  const count = a.count + b.count;
  const within = Matrix.add(scatter(a), scatter(b));
  // Its outer product is the scatter between the groups.
  const gap = Matrix.columnVector(
    a.totals.map(
      (total, i) => (total / a.count - b.totals[i]! / b.count) * Math.sqrt((a.count * b.count) / count),
    ),
  );
  const scatters = groups.map(scatter);
  const variables = range(within.rows).map((i) => {
    const [between, error, df2] = [gap.get(i, 0) ** 2, within.get(i, i), count - 2];
    const f = (between * df2) / error;
    return {
      means: groups.map((group) => group.totals[i]! / group.count),
      deviations: groups.map((group, k) =>
        Math.sqrt(Math.max(0, scatters[k]!.get(i, i)) / (group.count - 1)),
      ),
      test:
        error > 1e-9
          ? { f, df2, eta_squared: between / (between + error), p: fTail(f, 1, df2) }
          : { message: 'no variation within the groups' },
    };
  });
  return { box: boxM(groups, within), pillai: pillaiTrace(gap, within, count), variables };
}
