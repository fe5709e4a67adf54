import { rollup } from 'd3-array';
import { stratifiedFolds } from '@coursepulse/classifiers';
import { UserError } from '@coursepulse/core';
import { argmax } from '@coursepulse/inference';
import { balancedWeights, compare, type Comparison } from '@coursepulse/training';
import { type Heard, narrowed, type TrainedEnsemble } from './ensemble.js';
import { type MemberExample, type MemberRecipe, outOfFold, trainMembers } from './members.js';
import { type Sentiment, SENTIMENTS } from './names.js';
import { choosePool, voted } from './pool.js';
import { tag } from './tagging.js';

export interface SentimentExample {
  text: string;
  sentiment: Sentiment;
}

export interface Recipe extends MemberRecipe {
  /** A pool takes those of the voices and classifiers that earn their place. In a vote, every classifier has a say. */
  combine: 'pool' | 'vote';
  /** The pool's idea of how common each class is: 0 as in the examples, and 1 all alike. */
  evenness: number;
}

/** The default ensemble. Linear classifiers add almost nothing to the time that the encoder takes. */
export const DEFAULT_RECIPE: Recipe = {
  features: { view: 'default', ngrams: '1-2', knowledgebase: 'none', signals: true },
  classifiers: ['lr', 'svc', 'mnb'],
  balance: 'weights',
  seed: 1,
  combine: 'pool',
  evenness: 0,
};

export interface Prepared {
  classes: Sentiment[];
  examples: MemberExample[];
}

export async function prepare(examples: readonly SentimentExample[]): Promise<Prepared> {
  const classes = SENTIMENTS.filter((name) => examples.some(({ sentiment }) => sentiment === name));
  const tagged = await tag(examples.map(({ text }) => text));
  return {
    classes,
    examples: tagged.map((text, i) => ({ ...text, label: classes.indexOf(examples[i]!.sentiment) })),
  };
}

/** Copies of a text share a fold, or a classifier would be tested on what it had learnt. */
export function foldsOf(examples: readonly SentimentExample[], count: number, seed: number): number[] {
  const rows = examples.map(({ text, sentiment }) => ({ key: text.toLowerCase(), label: sentiment }));
  const distinct = rollup(
    rows,
    (members) => new Set(members.map(({ key }) => key)).size,
    ({ label }) => label,
  );
  for (const name of SENTIMENTS) {
    const found = distinct.get(name) ?? 0;
    if (found >= count || (found === 0 && name === 'neutral')) continue;
    throw new UserError(
      `${count}-fold validation needs at least ${count} different ${name} texts; the usable rows have ${found}.`,
    );
  }
  return stratifiedFolds(rows, count, seed);
}

/** Scores the recipe on the examples that have a fold, each of which needs its voices, and then trains it on all. */
export async function trainEnsemble(
  given: readonly (SentimentExample & Heard)[],
  folds: readonly (number | undefined)[],
  recipe: Recipe,
): Promise<{ ensemble: TrainedEnsemble; validation: Comparison }> {
  const { classes, examples } = await prepare(given);
  const said = await outOfFold(examples, folds, classes.length, recipe);
  const tested = [...given.keys()].filter((i) => folds[i] !== undefined);
  const truth = tested.map((i) => given[i]!.sentiment);
  const weights = balancedWeights(truth, recipe.evenness);
  const trials = tested.map((i, at) => ({
    opinions: { ...narrowed(given[i]!.voices, classes), ...said[i] },
    label: examples[i]!.label,
    weight: weights[at]!,
  }));
  const { pool, predictions } =
    recipe.combine === 'pool'
      ? choosePool(trials, classes.length)
      : { pool: undefined, predictions: tested.map((i) => voted(said[i]!)) };

  const classifiers = recipe.classifiers.filter((name) => !pool || name in pool.weights);
  const members =
    classifiers.length > 0
      ? await trainMembers(examples, classes.length, { ...recipe, classifiers })
      : undefined;
  const validation = compare(
    truth,
    predictions.map((probabilities) => classes[argmax(probabilities)]!),
  );
  return { ensemble: { classes, pool, members }, validation };
}
