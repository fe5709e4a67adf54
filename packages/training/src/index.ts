export { balancedWeights, type Example, fitLogistic, type LogisticModel } from './logistic.js';
export { macroF1 } from './metrics.js';
