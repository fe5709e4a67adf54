import { range, shuffler, sum } from 'd3-array';
import { randomLcg } from 'd3-random';
import type { LinearModel } from '@coursepulse/training';
import type { TrainingSet } from './shape.js';

const [C, TOLERANCE, MAX_PASSES] = [1, 0.01, 1_000];

/** One class against the rest, by dual coordinate descent with shrinking (Hsieh et al. 2008). The last weight is the bias. */
function fitOne({ samples, features, seed }: TrainingSet, wanted: number): Float64Array {
  const weights = new Float64Array(features + 1);
  const duals = new Float64Array(samples.length);
  const squares = samples.map(({ values }) => 1 + sum(values, (value) => value * value));
  const shuffle = shuffler(randomLcg(seed));
  let [order, margin] = [range(samples.length), Infinity];
  for (let pass = 0; pass < MAX_PASSES; pass++) {
    let steepest = 0;
    const near: number[] = [];
    for (const i of shuffle(order)) {
      const { indices, values, label, weight } = samples[i]!;
      const side = label === wanted ? 1 : -1;
      const softness = 1 / (2 * C * weight);
      let score = weights[features]!;
      for (let j = 0; j < indices.length; j++) score += weights[indices[j]!]! * values[j]!;
      const slope = side * score - 1 + softness * duals[i]!;
      if (duals[i] !== 0 || slope <= margin) near.push(i);
      if (duals[i] === 0 && slope >= 0) continue;

      steepest = Math.max(steepest, Math.abs(slope));
      const change = Math.max(-slope / (squares[i]! + softness), -duals[i]!);
      duals[i]! += change;
      weights[features]! += side * change;
      for (let j = 0; j < indices.length; j++) weights[indices[j]!]! += side * change * values[j]!;
    }
    if (steepest <= TOLERANCE && order.length === samples.length) break;
    // Samples far on the right side sit out until the others have settled.
    [order, margin] = steepest > TOLERANCE ? [near, steepest] : [range(samples.length), Infinity];
  }
  return weights;
}

/** A linear support vector classifier with the squared hinge loss. */
export function fitSvc(set: TrainingSet): LinearModel {
  const { features, classes } = set;
  const first = fitOne(set, 0);
  const all = [
    first,
    ...(classes === 2 ? [first.map((weight) => -weight)] : range(1, classes).map((k) => fitOne(set, k))),
  ];
  return {
    weights: new Float64Array(features * classes).map((_, i) => all[i % classes]![Math.floor(i / classes)]!),
    bias: Float64Array.from(all, (weights) => weights[features]!),
  };
}
