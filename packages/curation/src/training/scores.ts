import { mean } from 'd3-array';
import { argmax } from '@coursepulse/inference';
import { calibration, compare } from '@coursepulse/training';
import { type Belief, classOf, decisionOf } from '../belief.js';
import {
  type ByDimension,
  CALLS,
  CLASSES,
  type Dimension,
  entriesOf,
  mapDimensions,
  PAPER_DIMENSIONS,
  type Truth,
} from '../names.js';

/** Without a belief in a dimension, the post counts as wrong there. */
export interface Guess {
  truth: Truth;
  belief: Belief;
}

export interface Score {
  rows: number;
  precision: number;
  recall: number;
  macro_f1: number;
  calibration_error: number;
}

function scoreOf(guesses: readonly Guess[], name: Dimension): Score | undefined {
  const known = guesses.flatMap(({ truth: { [name]: label }, belief: { [name]: estimate } }) =>
    label === undefined ? [] : [{ label, estimate }],
  );
  const answers = known.flatMap(({ label, estimate }) =>
    estimate
      ? [
          {
            confidence: Math.max(...estimate.probabilities),
            correct: argmax(estimate.probabilities) === label,
          },
        ]
      : [],
  );
  if (answers.length === 0) return undefined;
  const { rows, macroF1, classes } = compare(
    known.map(({ label }) => String(label)),
    known.map(({ estimate }) => String(estimate && classOf(estimate))),
  );
  const present = classes.filter(({ support }) => support > 0);
  return {
    rows,
    precision: mean(present, ({ precision }) => precision)!,
    recall: mean(present, ({ recall }) => recall)!,
    macro_f1: macroF1,
    calibration_error: calibration(answers).error,
  };
}

/** The level is a scale, not a set of classes, so it has no score here. */
export function scoresOf(guesses: readonly Guess[]): ByDimension<Score> {
  return mapDimensions<unknown, Score>(CLASSES, (_, name) =>
    name === 'urgency_1_7' ? undefined : scoreOf(guesses, name),
  );
}

/** Over those of the paper's six dimensions that have labels. */
export function meanOf(scores: ByDimension<Score>, measure: keyof Score): number | null {
  return mean(PAPER_DIMENSIONS, (name) => scores[name]?.[measure]) ?? null;
}

/** The highest threshold that refers no more than `share` of the posts. */
export function thresholdFor(guesses: readonly Guess[], share: number): number {
  const confidences = guesses.map(({ belief }) => decisionOf(belief).confidence).sort((a, b) => a - b);
  return confidences[Math.floor(share * confidences.length)] ?? 0;
}

export interface Referral {
  threshold: number;
  /** The share of all posts that are referred, and of those that get a response or a referral. */
  referred: number;
  referred_of_interventions: number;
  /** Among the other posts: the share wrongly taken to need a response or not to, and the share of wrong labels. */
  decision_error: number | null;
  label_error: number | null;
}

export function referralAt(guesses: readonly Guess[], threshold: number): Referral {
  const kept = guesses.filter(({ belief }) => decisionOf(belief).confidence >= threshold);
  const referred = guesses.length - kept.length;
  const decided = kept.filter(({ truth }) => CALLS.some((name) => truth[name] !== undefined));
  const wronglyDecided = ({ truth, belief }: Guess): boolean => {
    // Only the calls that the file has labels for can be judged.
    const labelled = mapDimensions(truth, (_, name) => belief[name]);
    return decisionOf(labelled).needed !== CALLS.some((name) => truth[name] === 1);
  };
  const mistakes = kept.flatMap(({ truth, belief }) =>
    entriesOf(belief)
      .filter(([name]) => name !== 'urgency_1_7' && name in truth)
      .map(([name, estimate]) => Number(classOf(estimate) !== truth[name])),
  );
  const answered = kept.filter(({ belief }) => decisionOf(belief).needed).length;
  return {
    threshold,
    referred: referred / guesses.length,
    referred_of_interventions: referred / (referred + answered || 1),
    decision_error: mean(decided, (guess) => Number(wronglyDecided(guess))) ?? null,
    label_error: mean(mistakes) ?? null,
  };
}

const SHARES = [0, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3];

export function referralCurve(guesses: readonly Guess[]): Referral[] {
  return [...new Set(SHARES.map((share) => thresholdFor(guesses, share)))].map((threshold) =>
    referralAt(guesses, threshold),
  );
}
