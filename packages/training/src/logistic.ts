import { softmax } from '@coursepulse/inference';
import { minimise } from './lbfgs.js';

export interface SparseRow {
  indices: Int32Array;
  values: Float32Array;
}

export interface Example extends SparseRow {
  label: number;
  weight: number;
}

export interface LinearModel {
  /** For each feature, its weight in each class. */
  weights: Float64Array;
  bias: Float64Array;
}

/** Adds a row times a [features, width] matrix to `sums`, whose length is that width. */
export function addProduct(
  sums: Float64Array,
  { indices, values }: SparseRow,
  matrix: Float32Array | Float64Array,
): Float64Array {
  const width = sums.length;
  for (let j = 0; j < indices.length; j++) {
    const row = indices[j]! * width;
    const value = values[j]!;
    for (let k = 0; k < width; k++) sums[k]! += matrix[row + k]! * value;
  }
  return sums;
}

/** Adds the outer product of a row and `slopes` to a [features, width] matrix. */
export function addOuterProduct(
  matrix: Float64Array,
  { indices, values }: SparseRow,
  slopes: Float64Array,
): void {
  const width = slopes.length;
  for (let j = 0; j < indices.length; j++) {
    const row = indices[j]! * width;
    const value = values[j]!;
    for (let k = 0; k < width; k++) matrix[row + k]! += slopes[k]! * value;
  }
}

/** `c` means what scikit-learn's `C` does. */
export interface LogisticDesign {
  features: number;
  classes: number;
  c: number;
}

/** Returns the L2 penalty and writes its gradient. A point holds the weights and then the bias, which goes free. */
export function penalty(
  { features, classes, c }: LogisticDesign,
  point: Float64Array,
  gradient: Float64Array,
): number {
  // With two classes, scikit-learn fits one logit where a softmax has two, which makes its penalty twice as strong.
  const strength = classes === 2 ? 2 / c : 1 / c;
  let total = 0;
  gradient.fill(0, features * classes);
  for (let i = 0; i < features * classes; i++) {
    gradient[i] = strength * point[i]!;
    total += (strength * point[i]! * point[i]!) / 2;
  }
  return total;
}

/** Multinomial logistic regression with an L2 penalty. */
export function fitLogistic(examples: readonly Example[], design: LogisticDesign): LinearModel {
  const { features, classes } = design;
  const biasAt = features * classes;
  const scores = new Float64Array(classes);

  const solution = minimise((point, gradient) => {
    let total = penalty(design, point, gradient);
    for (const example of examples) {
      for (let k = 0; k < classes; k++) scores[k] = point[biasAt + k]!;
      total -= example.weight * Math.log(softmax(addProduct(scores, example, point))[example.label]!);
      scores[example.label]! -= 1;
      for (let k = 0; k < classes; k++) gradient[biasAt + k]! += scores[k]! *= example.weight;
      addOuterProduct(gradient, example, scores);
    }
    return total;
  }, biasAt + classes);

  return { weights: solution.slice(0, biasAt), bias: solution.slice(biasAt) };
}
