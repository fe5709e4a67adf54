import { program } from 'commander';
import { mean } from 'd3-array';
import { ALGORITHMS, CLASSIFIER_NAMES, type Labelled } from '@coursepulse/classifiers';
import { argmax } from '@coursepulse/inference';
import { SENTIMENTS } from '@coursepulse/sentiment/names';
import { DEFAULT_RECIPE, fitFeatures, prepare, type Prepared } from '@coursepulse/sentiment/training';
import { compare } from '@coursepulse/training';
import { datasetIn } from '../models/dataset.js';
import { scikitLearn } from './scikit-learn.js';

const [folder = '', name = ''] = program
  .description(
    "Scores each classifier beside scikit-learn's, on the same unigram features and the same split.",
  )
  .argument('<folder>', 'the data folder')
  .argument('<name>', 'a data set with -train and -test files, such as reviews/sentences')
  .parse().args;

async function read(part: string): Promise<Prepared> {
  const rows = await datasetIn(folder)(`${name}-${part}`);
  return prepare(
    rows.flatMap(({ text, sentiment: given }) =>
      SENTIMENTS.filter((each) => each === given).map((sentiment) => ({ text, sentiment })),
    ),
  );
}

const [trainPart, testPart] = [await read('train'), await read('test')];
const features = fitFeatures(trainPart.examples, { ...DEFAULT_RECIPE.features, ngrams: '1' });
const samplesOf = ({ examples }: Prepared): Labelled[] =>
  examples.map(({ view, label }) => ({ ...features.rowOf(view), label, weight: 1 }));
const [train, test] = [samplesOf(trainPart), samplesOf(testPart)];
const dimensions = { features: features.size, classes: trainPart.classes.length };

const names = CLASSIFIER_NAMES.filter((each) => each !== 'textcnn');
const seeds = Object.fromEntries(
  names.map((each) => [each, ['dt', 'rf', 'mlp'].includes(each) ? [1, 2, 3] : [1]]),
);
const reference = scikitLearn({ train, test, features: features.size }, seeds);

function figures(runs: number[][]): string[] {
  const results = runs.map((labels) =>
    compare(
      test.map(({ label }) => String(label)),
      labels.map(String),
    ),
  );
  return (['accuracy', 'macroF1'] as const).map((key) =>
    (100 * mean(results, (result) => result[key])!).toFixed(1),
  );
}

console.log(
  "| classifier | accuracy | macro-F1 | scikit-learn's accuracy | scikit-learn's macro-F1 |\n|---|---|---|---|---|",
);
for (const each of names) {
  const runs: number[][] = [];
  for (const seed of seeds[each]!) {
    const state = await ALGORITHMS[each].fit({ ...dimensions, samples: train, seed });
    runs.push((await (await ALGORITHMS[each].open(state, dimensions)).predict(test)).map(argmax));
  }
  console.log(`| ${[`\`${each}\``, ...figures(runs), ...figures(reference[each]!)].join(' | ')} |`);
}
