export { type Calibration, calibration, fitTemperature } from './calibration.js';
export { confusionPicture } from './confusion-picture.js';
export { balancedWeights, type Example, fitLogistic, type LogisticModel } from './logistic.js';
export { type ClassScores, compare, type Comparison } from './metrics.js';
export { holdOut, MIN_HELD_OUT } from './split.js';
export { readWordVectors } from './word-vectors.js';
export { trainWord2vec } from './word2vec.js';
