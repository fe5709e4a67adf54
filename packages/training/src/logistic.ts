import { softmax } from '@coursepulse/inference';
import { minimise } from './lbfgs.js';

/** A sparse row. A dense one lists every index. */
export interface Example {
  indices: Int32Array;
  values: Float32Array;
  label: number;
  weight: number;
}

export interface LogisticModel {
  /** For each feature, its weight in each class. */
  weights: Float64Array;
  bias: Float64Array;
}

/** Adds one example's share to the gradient, and returns its loss. The biases are the last row of `point`. */
function addExample(
  { indices, values, label, weight }: Example,
  point: Float64Array,
  gradient: Float64Array,
  scores: Float64Array,
): number {
  const classes = scores.length;
  const biasAt = point.length - classes;
  for (let k = 0; k < classes; k++) scores[k] = point[biasAt + k]!;
  for (let j = 0; j < indices.length; j++) {
    const row = indices[j]! * classes;
    const value = values[j]!;
    for (let k = 0; k < classes; k++) scores[k]! += point[row + k]! * value;
  }
  const loss = -weight * Math.log(softmax(scores)[label]!);

  scores[label]! -= 1;
  for (let k = 0; k < classes; k++) gradient[biasAt + k]! += scores[k]! *= weight;
  for (let j = 0; j < indices.length; j++) {
    const row = indices[j]! * classes;
    const value = values[j]!;
    for (let k = 0; k < classes; k++) gradient[row + k]! += scores[k]! * value;
  }
  return loss;
}

/** Multinomial logistic regression with an L2 penalty. `c` means what scikit-learn's `C` does. */
export function fitLogistic(
  examples: readonly Example[],
  { features, classes, c }: { features: number; classes: number; c: number },
): LogisticModel {
  const biasAt = features * classes;
  const scores = new Float64Array(classes);

  const solution = minimise((point, gradient) => {
    let loss = 0;
    gradient.fill(0, biasAt);
    for (let i = 0; i < biasAt; i++) {
      gradient[i] = point[i]! / c;
      loss += (point[i]! * point[i]!) / (2 * c);
    }
    for (const example of examples) loss += addExample(example, point, gradient, scores);
    return loss;
  }, biasAt + classes);

  return { weights: solution.slice(0, biasAt), bias: solution.slice(biasAt) };
}

/**
 * A weight for each example, averaging 1, that lifts the rare classes. With `power` 1 every class counts
 * equally; with 0.5 the gap between them is halved on a log scale.
 */
export function balancedWeights(labels: readonly string[], power: number): number[] {
  const counts = new Map<string, number>();
  for (const label of labels) counts.set(label, (counts.get(label) ?? 0) + 1);
  const total = [...counts.values()].reduce((sum, count) => sum + count ** (1 - power), 0);
  return labels.map((label) => (counts.get(label)! ** -power * labels.length) / total);
}
