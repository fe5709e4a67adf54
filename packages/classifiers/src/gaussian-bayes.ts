import { max, range, sum } from 'd3-array';
import { softmax } from '@coursepulse/inference';
import { type Algorithm, rowByRow } from './shape.js';

/** The share of the largest variance that is added to every variance. */
const SMOOTHING = 1e-9;

/** `means` and `variances` are [features, classes]. */
export const gaussianBayes: Algorithm<Record<'means' | 'variances' | 'priors', Float32Array>> = {
  fit({ samples, features, classes }) {
    const priors = new Float64Array(classes);
    const [sums, squares] = [new Float64Array(features * classes), new Float64Array(features * classes)];
    for (const { indices, values, label, weight } of samples) {
      priors[label]! += weight;
      indices.forEach((feature, j) => {
        sums[feature * classes + label]! += weight * values[j]!;
        squares[feature * classes + label]! += weight * values[j]! ** 2;
      });
    }
    const total = sum(priors);
    const overall = (moments: Float64Array, feature: number): number =>
      sum(moments.subarray(feature * classes, (feature + 1) * classes)) / total;
    const largest = max(range(features), (f) => overall(squares, f) - overall(sums, f) ** 2);
    const means = sums.map((value, i) => value / priors[i % classes]!);
    const variances = squares.map(
      (value, i) => Math.max(value / priors[i % classes]! - means[i]! ** 2, 0) + SMOOTHING * (largest || 1),
    );
    return {
      means: new Float32Array(means),
      variances: new Float32Array(variances),
      priors: new Float32Array(priors),
    };
  },

  open({ means, variances, priors }, { classes }) {
    // The log-likelihood of a row of zeros, which a row's own values then correct.
    const empty = new Float64Array(priors).map(Math.log);
    variances.forEach(
      (variance, i) => (empty[i % classes]! -= (Math.log(variance) + means[i]! ** 2 / variance) / 2),
    );
    return rowByRow(({ indices, values }) => {
      const scores = empty.slice();
      indices.forEach((feature, j) => {
        for (let k = 0, i = feature * classes; k < classes; k++, i++) {
          scores[k]! -= (values[j]! * (values[j]! - 2 * means[i]!)) / (2 * variances[i]!);
        }
      });
      return softmax(scores);
    });
  },
};
