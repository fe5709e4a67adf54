import { rollup } from 'd3-array';
import { stratifiedFolds } from '@coursepulse/classifiers';
import { MIN_HELD_OUT } from '@coursepulse/training';
import { beliefOf, voiceOf } from '../belief.js';
import { fitChain, openChain } from '../chain.js';
import type { Terms } from '../features.js';
import type { TrainedForum } from '../model.js';
import { type Dimension, DIMENSIONS, type Rule, type Truth, type Voice } from '../names.js';
import { type Guess, thresholdFor } from './scores.js';
import { fitStage, guessesOf, type Heard } from './stage.js';

/** Below the paper's goal of 2%, so that new posts stay under it too. */
const REFERRED_SHARE = 0.015;
export const MIN_OF_A_CLASS = 3;

export interface Example {
  text: string;
  terms: Terms;
  truth: Truth;
  /** Posts of one group, such as an author's, share a fold. */
  group: string;
  /** What the second voice says. Only a post that it was not trained on may have this. */
  second?: Voice;
}

/** The dimensions that have enough labels, of two classes or more. */
export function learnable(examples: readonly { truth: Truth }[]): Dimension[] {
  return DIMENSIONS.filter((name) => {
    const labels = examples.flatMap(({ truth }) => truth[name] ?? []);
    const counts = [
      ...rollup(
        labels,
        (same) => same.length,
        (label) => label,
      ).values(),
    ];
    return labels.length >= MIN_HELD_OUT && counts.filter((count) => count >= MIN_OF_A_CLASS).length >= 2;
  });
}

/** For each example that has a second voice, what a chain that was fitted without it says. */
export function outOfFold(examples: readonly Example[], dimensions: Dimension[], count: number): Heard[] {
  const tested = examples.filter(({ second }) => second);
  // Too few groups, as when one author wrote everything, would leave a fold nothing to learn from.
  const grouped = new Set(tested.map(({ group }) => group)).size >= 4 * count;
  const keys = tested.map(({ group, text, truth }) => ({
    key: grouped ? group : text,
    label: String(truth.urgency),
  }));
  const folds = new Map(stratifiedFolds(keys, count, 1).map((fold, i) => [tested[i]!, fold]));
  const chains = Array.from({ length: count }, (_, fold) =>
    openChain(
      fitChain(
        examples.filter((example) => folds.get(example) !== fold),
        dimensions,
      ),
    ),
  );
  return [...folds].map(([{ terms, truth, second }, fold]) => ({
    truth,
    local: chains[fold]!(terms),
    second: second!,
  }));
}

/** Fits a chain to all the examples, and its fusion to those with a second voice. `endpoint` has a voice for each of those. */
export function trainForum(
  name: string,
  examples: readonly Example[],
  { rule, endpoint }: { rule: Rule; endpoint?: { model: string; voices: (Voice | undefined)[] } },
): { model: TrainedForum; guesses: Guess[] } {
  const dimensions = learnable(examples);
  const heard = outOfFold(examples, dimensions, 5);
  const stage = fitStage(heard, rule);
  const guesses = guessesOf(stage, heard).map(({ truth, belief }, i) => ({
    truth,
    belief: { ...beliefOf(heard[i]!.second), ...belief },
  }));
  const model: TrainedForum = {
    name,
    chain: fitChain(examples, dimensions),
    stage,
    referBelow: thresholdFor(guesses, REFERRED_SHARE),
  };
  if (endpoint) {
    const both = guesses.map(({ truth, belief }, i) => ({
      truth,
      local: voiceOf(belief),
      second: endpoint.voices[i] ?? {},
    }));
    model.endpoint = { model: endpoint.model, stage: fitStage(both, rule) };
  }
  return { model, guesses };
}
