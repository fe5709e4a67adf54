import type { Trial } from '@coursepulse/sentiment/pool';
import { fitChain, openChain } from '../chain.js';
import { fitReliability, type Fusion, withRule } from '../fusion.js';
import { CLASSES, mapDimensions, type Rule, RULES } from '../names.js';
import { type Example, learnable, outOfFold } from './fit.js';
import type { Guess } from './scores.js';
import { guessesOf, stageOf, trialsOf } from './stage.js';

export interface Placed extends Example {
  course: string;
  domain: string;
}

/** Posts to test on, and the posts that a setting lets a model learn from first. */
export interface Fold {
  train: Placed[];
  test: Placed[];
}

interface Scope {
  /** Test posts with one key share a model. */
  key: (post: Placed) => string;
  allows: (known: Placed, tested: Placed) => boolean;
}

const SCOPES = {
  'within course': { key: ({ course }) => course, allows: (known, tested) => known.course === tested.course },
  'within domain': {
    key: ({ course, domain }) => JSON.stringify([domain, course]),
    allows: (known, tested) =>
      known.domain !== '' && known.domain === tested.domain && known.course !== tested.course,
  },
  'across domains': {
    key: ({ domain }) => domain,
    allows: (known, tested) => known.domain !== '' && tested.domain !== '' && known.domain !== tested.domain,
  },
} satisfies Record<string, Scope>;

export type Setting = keyof typeof SCOPES;
export const SETTINGS = Object.keys(SCOPES) as Setting[];

export type Arm = 'local' | 'generic' | `fused, ${Rule}`;

/**
 * The folds that have enough to learn from. They take the domains in turn, so that the first few cover them all.
 * Outside `within course`, no fold learns from a course that it tests.
 */
export function foldsOf(setting: Setting, train: readonly Placed[], test: readonly Placed[]): Fold[] {
  const { key, allows }: Scope = SCOPES[setting];
  const folds = [...Map.groupBy(test, key)]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([, tested]) => {
      const unseen = new Set(
        setting === 'within course' ? [] : tested.map(({ course }) => course).filter(Boolean),
      );
      return {
        test: tested,
        train: train.filter((known) => allows(known, tested[0]!) && !unseen.has(known.course)),
      };
    })
    .filter((fold) => learnable(fold.train).length > 0);
  return [...Map.groupBy(folds, (fold) => fold.test[0]!.domain).values()]
    .flatMap((ofDomain) => ofDomain.map((fold, turn) => ({ fold, turn })))
    .sort((a, b) => a.turn - b.turn)
    .map(({ fold }) => fold);
}

/** Each model's guesses at a fold's test posts. Calibration, weights and tilt come from its training posts alone, for every model alike. */
export function runFold({ train, test }: Fold): Map<Arm, Guess[]> {
  const dimensions = learnable(train).filter((name) => name !== 'urgency_1_7');
  const trials = trialsOf(outOfFold(train, dimensions, 4));
  const reliabilities = mapDimensions(trials, (some, name) => fitReliability(some, CLASSES[name].length));
  const chain = openChain(fitChain(train, dimensions));
  const tested = test.map(({ truth, terms, second }) => ({ truth, local: chain(terms), second: second! }));

  const guessed = (change: (fusion: Fusion, trials: Trial[]) => Fusion): Guess[] =>
    guessesOf(
      stageOf(trials, (some, name) => change(reliabilities[name]!, some)),
      tested,
    );
  return new Map<Arm, Guess[]>([
    ['local', guessed((fusion) => ({ ...fusion, weights: { local: 1 } }))],
    ['generic', guessed((fusion) => ({ ...fusion, weights: { second: 1 } }))],
    ...RULES.map((rule): [Arm, Guess[]] => [
      `fused, ${rule}`,
      guessed((fusion, some) => withRule(fusion, rule, some)),
    ]),
  ]);
}
