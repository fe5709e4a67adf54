import type { Sample } from './shape.js';

/** Samples by feature. The entries of feature `f` run from `starts[f]` up to `starts[f + 1]`, in the samples' order. */
export type Columns = Record<'starts' | 'rows', Int32Array> & Record<'values', Float32Array>;

export function columnsOf(samples: readonly Sample[], features: number): Columns {
  const starts = new Int32Array(features + 1);
  for (const { indices } of samples) for (const feature of indices) starts[feature + 1]!++;
  for (let feature = 0; feature < features; feature++) starts[feature + 1]! += starts[feature]!;
  const [rows, values] = [new Int32Array(starts[features]!), new Float32Array(starts[features]!)];
  const next = starts.slice();
  samples.forEach((sample, row) => {
    sample.indices.forEach((feature, j) => {
      rows[next[feature]!] = row;
      values[next[feature]!++] = sample.values[j]!;
    });
  });
  return { starts, rows, values };
}
