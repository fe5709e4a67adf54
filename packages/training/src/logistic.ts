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
    for (const { indices, values, label, weight } of examples) {
      for (let k = 0; k < classes; k++) {
        let score = point[biasAt + k]!;
        for (let j = 0; j < indices.length; j++) score += point[indices[j]! * classes + k]! * values[j]!;
        scores[k] = score;
      }
      loss -= weight * Math.log(softmax(scores)[label]!);
      for (let k = 0; k < classes; k++) {
        const error = weight * (scores[k]! - (k === label ? 1 : 0));
        gradient[biasAt + k]! += error;
        for (let j = 0; j < indices.length; j++) gradient[indices[j]! * classes + k]! += error * values[j]!;
      }
    }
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
