import { sum } from 'd3-array';
import type { SparseRow } from '@coursepulse/training';

/** A rarer class has too few posts to say which terms mark it. */
const MIN_SHARE = 0.05;

/**
 * How well each feature tells one class from the rest, as naive Bayes' log-count ratio. Scaling by it spares telling
 * terms from the penalty (Wang and Manning 2012). Features outside `from` to `to` keep a scale of 1.
 */
export function ratiosOf(
  examples: readonly (SparseRow & { label: number })[],
  { features, classes }: { features: number; classes: number },
  [from, to]: [number, number],
): Float32Array {
  const ratios = new Float32Array(features).fill(1).fill(0, from, to);
  for (let k = 0; k < classes; k++) {
    if (examples.filter(({ label }) => label === k).length < MIN_SHARE * examples.length) continue;
    const [inside, outside] = [new Float64Array(features).fill(1), new Float64Array(features).fill(1)];
    for (const { indices, label } of examples)
      for (const i of indices) (label === k ? inside : outside)[i]!++;
    const balance = sum(outside.subarray(from, to)) / sum(inside.subarray(from, to));
    for (let i = from; i < to; i++)
      ratios[i] = Math.max(ratios[i]!, Math.abs(Math.log((balance * inside[i]!) / outside[i]!)));
  }
  return ratios;
}
