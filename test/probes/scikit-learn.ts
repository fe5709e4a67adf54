// Prints test/fixtures/scikit-learn.json.
import { CLASSIFIER_NAMES } from '@coursepulse/classifiers';
import { scikitLearn } from '../../scripts/reference/scikit-learn.js';
import { sparseSplit } from '../support/sparse-split.js';

const seeds = CLASSIFIER_NAMES.filter((name) => name !== 'textcnn').map((name) => [name, [1]]);
const answers = Object.entries(scikitLearn(sparseSplit(), Object.fromEntries(seeds)));
console.log(
  JSON.stringify(Object.fromEntries(answers.map(([name, [labels]]) => [name, labels.join('')])), null, 2),
);
