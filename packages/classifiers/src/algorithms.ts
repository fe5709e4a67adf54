import { gaussianBayes } from './gaussian-bayes.js';
import { linearSvc, logisticRegression, multinomialBayes } from './linear.js';
import type { ClassifierName } from './names.js';
import { nearestNeighbours } from './neighbours.js';
import { perceptron } from './perceptron.js';
import type { Algorithm } from './shape.js';
import { textCnn } from './text-cnn.js';
import { adaBoost, decisionTree, randomForest } from './trees.js';

export const ALGORITHMS: Record<ClassifierName, Algorithm> = {
  lr: logisticRegression,
  svc: linearSvc,
  mnb: multinomialBayes,
  gnb: gaussianBayes,
  knn: nearestNeighbours,
  dt: decisionTree,
  rf: randomForest,
  adaboost: adaBoost,
  mlp: perceptron,
  textcnn: textCnn,
};
