import { softmax } from '@coursepulse/inference';
import { addProduct, fitLogistic, type LinearModel } from '@coursepulse/training';
import { type Algorithm, rowByRow, type TrainingSet } from './shape.js';
import { fitSvc } from './svc.js';

type Linear = Record<'weights' | 'bias', Float32Array>;

function linear(fit: (set: TrainingSet) => LinearModel): Algorithm<Linear> {
  return {
    fit(set) {
      const { weights, bias } = fit(set);
      return { weights: new Float32Array(weights), bias: new Float32Array(bias) };
    },
    open: ({ weights, bias }) =>
      rowByRow((sample) => softmax(addProduct(new Float64Array(bias), sample, weights))),
  };
}

export const logisticRegression = linear((set) => fitLogistic(set.samples, { ...set, c: 1 }));

/** Its probabilities are a softmax of its margins, which orders them rightly but is not calibrated. */
export const linearSvc = linear(fitSvc);

export const multinomialBayes = linear(({ samples, features, classes }) => {
  const counts = new Float64Array(features * classes).fill(1);
  const totals = new Float64Array(classes).fill(features);
  const priors = new Float64Array(classes);
  for (const { indices, values, label, weight } of samples) {
    priors[label]! += weight;
    indices.forEach((feature, j) => {
      counts[feature * classes + label]! += weight * values[j]!;
      totals[label]! += weight * values[j]!;
    });
  }
  return {
    weights: counts.map((count, i) => Math.log(count / totals[i % classes]!)),
    bias: priors.map(Math.log),
  };
});
