import { mean, rollup, sum } from 'd3-array';

export interface ClassScores {
  label: string;
  precision: number;
  recall: number;
  f1: number;
  /** Rows that truly have this label. */
  support: number;
}

export interface Comparison {
  rows: number;
  /** The share of rows whose two labels agree. */
  accuracy: number;
  /** Cohen's. Null when both sides use one and the same label, as chance then explains everything. */
  kappa: number | null;
  /** The mean F1 of the classes that occur in the truth. */
  macroF1: number;
  classes: ClassScores[];
  /** Rows by true label, then by predicted label, both in the order of `classes`. */
  confusion: number[][];
}

export function compare(truth: readonly string[], predicted: readonly string[]): Comparison {
  const labels = [...new Set([...truth, ...predicted])].sort();
  const counts = rollup(
    truth.keys(),
    (rows) => rows.length,
    (i) => truth[i],
    (i) => predicted[i],
  );
  const confusion = labels.map((actual) => labels.map((claimed) => counts.get(actual)?.get(claimed) ?? 0));
  const claimed = labels.map((_, k) => sum(confusion, (row) => row[k]));
  const classes = labels.map((label, k) => {
    const [hits, support] = [confusion[k]![k]!, sum(confusion[k]!)];
    const f1 = (2 * hits) / (support + claimed[k]!);
    return { label, precision: hits / (claimed[k]! || 1), recall: hits / (support || 1), f1, support };
  });

  const rows = truth.length;
  const accuracy = sum(confusion, (row, k) => row[k]) / rows;
  const chance = sum(classes, ({ support }, k) => support * claimed[k]!) / rows ** 2;
  return {
    rows,
    accuracy,
    kappa: chance === 1 ? null : (accuracy - chance) / (1 - chance),
    macroF1: mean(classes, ({ support, f1 }) => (support > 0 ? f1 : undefined)) ?? 0,
    classes,
    confusion,
  };
}
