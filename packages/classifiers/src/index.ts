export { ALGORITHMS } from './algorithms.js';
export { stratifiedFolds } from './folds.js';
export { CLASSIFIER_NAMES, type ClassifierName } from './names.js';
export type { Dimensions, Labelled, Predictor, Sample, State, TrainingSet } from './shape.js';
export { smote } from './smote.js';
