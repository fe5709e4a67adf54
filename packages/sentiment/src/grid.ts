import { mean } from 'd3-array';
import type { ClassifierName } from '@coursepulse/classifiers';
import { argmax } from '@coursepulse/inference';
import { compare, type Comparison, type Roc, roc } from '@coursepulse/training';
import { type MemberRecipe, outOfFold } from './members.js';
import { type Knowledgebase, type Ngrams, type Sentiment, VOTERS } from './names.js';
import { voted } from './pool.js';
import { foldsOf, prepare, type SentimentExample } from './train.js';

export interface Grid extends Omit<MemberRecipe, 'classifiers'> {
  classifiers: (ClassifierName | 'vote')[];
  ngrams: Ngrams[];
  knowledgebases: Knowledgebase[];
  folds: number;
}

export interface Scored {
  comparison: Comparison;
  /** The mean over the classes, each against the rest. */
  auc: number;
  /** Of negative against the rest: how well complaints are found. */
  roc: Roc;
}

export interface Cell extends Scored {
  classifier: string;
  ngrams: Ngrams;
  knowledgebase: Knowledgebase;
}

/** `probabilities` are in the order of `classes`, of which negative is the first. */
export function scored(
  truth: readonly Sentiment[],
  classes: readonly Sentiment[],
  probabilities: readonly Float64Array[],
): Scored {
  const curves = classes.map((name, k) =>
    roc(truth.map((actual, i) => ({ score: probabilities[i]![k]!, positive: actual === name }))),
  );
  return {
    comparison: compare(
      truth,
      probabilities.map((row) => classes[argmax(row)]!),
    ),
    auc: mean(curves, ({ auc }) => auc)!,
    roc: curves[0]!,
  };
}

/** Cross-validates each classifier on each set of features, all on the same folds. Yields one set's cells at a time. */
export async function* runGrid(given: readonly SentimentExample[], grid: Grid): AsyncGenerator<Cell[]> {
  const folds = foldsOf(given, grid.folds, grid.seed);
  const { classes, examples } = await prepare(given);
  const truth = given.map(({ sentiment }) => sentiment);
  let wanted = grid.classifiers;
  for (const knowledgebase of grid.knowledgebases) {
    for (const ngrams of grid.ngrams) {
      const classifiers = [...new Set(wanted.flatMap((name) => (name === 'vote' ? VOTERS : [name])))];
      if (classifiers.length === 0) return;
      const features = { ...grid.features, ngrams, knowledgebase };
      const said = await outOfFold(examples, folds, classes.length, { ...grid, features, classifiers });
      yield wanted.map((classifier) => {
        const names = classifier === 'vote' ? VOTERS : [classifier];
        const probabilities = said.map((opinions) =>
          voted(Object.fromEntries(names.map((name) => [name, opinions[name]!]))),
        );
        return { classifier, ngrams, knowledgebase, ...scored(truth, classes, probabilities) };
      });
      // It reads the text, so other features would change nothing.
      wanted = wanted.filter((name) => name !== 'textcnn');
    }
  }
}
