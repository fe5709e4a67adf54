/** Apart from the algorithms, so that the command line can list them without loading any. */
export const CLASSIFIER_NAMES = [
  'lr',
  'svc',
  'mnb',
  'gnb',
  'knn',
  'dt',
  'rf',
  'adaboost',
  'mlp',
  'textcnn',
] as const;
export type ClassifierName = (typeof CLASSIFIER_NAMES)[number];
