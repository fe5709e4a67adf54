import { least, median, sum } from 'd3-array';
import { fitPool, type Opinions, type Pool, pooled, type Trial } from '@coursepulse/sentiment/pool';
import type { Rule } from './names.js';

/** No voice may rule a class out alone. */
const FLOOR = 1e-4;

/** How the voices on one dimension become one. */
export interface Fusion {
  rule: Rule;
  prior: number[];
  /** Each voice's reliability: 1 takes its evidence in full, and 0 ignores it. */
  weights: Record<string, number>;
  /** Turns each voice into a posterior under `prior`. A voice without one is taken as it is. */
  calibrations?: Record<string, Pool>;
  /** Corrects the rule's result, as the voices are not independent. */
  correction?: Pool;
}

type Combine = (said: number[], weights: number[], prior: number) => number;

/** Kittler et al. 1998. Each posterior already holds the prior, which the product would otherwise count once for each. */
const COMBINE: Record<Rule, Combine> = {
  product: (said, weights, prior) => said.reduce((total, p, m) => total * (p / prior) ** weights[m]!, prior),
  sum: (said, weights) => sum(said, (p, m) => weights[m]! * p),
  max: (said) => Math.max(...said),
  min: (said) => Math.min(...said),
  median: (said) => median(said)!,
};

const calibrated = (voice: Float64Array, pool?: Pool): Float64Array =>
  pool ? pooled(pool, { voice }) : voice;

export function fuse(
  { rule, prior, weights, calibrations, correction }: Fusion,
  opinions: Opinions,
): Float64Array {
  const heard = Object.entries(weights).filter(([, weight]) => weight > 0);
  const voices = heard.map(([name]) => calibrated(opinions[name]!, calibrations?.[name]));
  const reliabilities = heard.map(([, weight]) => weight);
  const scores = Float64Array.from(prior, (share, k) => {
    const said = voices.map((voice) => Math.max(voice[k]!, FLOOR));
    return said.length > 0 ? COMBINE[rule](said, reliabilities, share) : share;
  });
  const total = sum(scores);
  return calibrated(
    scores.map((score) => score / total),
    correction,
  );
}

function fitCalibration(
  trials: readonly Trial[],
  voiceOf: (opinions: Opinions) => Float64Array,
  classes: number,
): Pool {
  return fitPool(
    ['voice'],
    trials.map((trial) => ({ ...trial, opinions: { voice: voiceOf(trial.opinions) } })),
    classes,
  );
}

/**
 * Learns the prior, each voice's calibration and the weights, from posts that no voice was trained on. With
 * little evidence, the voice that did better keeps a weight near 1 and the others stay near 0.
 */
export function fitReliability(trials: readonly Trial[], classes: number): Fusion {
  const counts = new Array<number>(classes).fill(0.5);
  for (const { label } of trials) counts[label]!++;
  const names = Object.keys(trials[0]!.opinions);
  const byName = <T>(make: (name: string) => T): Record<string, T> =>
    Object.fromEntries(names.map((name) => [name, make(name)]));

  const calibrations = byName((name) => fitCalibration(trials, (opinions) => opinions[name]!, classes));
  const posteriors = trials.map((trial) => ({
    ...trial,
    opinions: byName((name) => calibrated(trial.opinions[name]!, calibrations[name])),
  }));
  const leader = least(
    names,
    (name) => -sum(posteriors, ({ opinions, label }) => Math.log(opinions[name]![label]!)),
  )!;
  const { weights } = fitPool([leader, ...names.filter((name) => name !== leader)], posteriors, classes);
  return {
    rule: 'product',
    prior: counts.map((count) => count / sum(counts)),
    weights: byName((name) => Math.max(weights[name]!, 0)),
    calibrations,
  };
}

/** The same voices under `rule`, with the result calibrated. */
export function withRule(reliability: Fusion, rule: Rule, trials: readonly Trial[]): Fusion {
  const plain = { ...reliability, rule };
  return {
    ...plain,
    correction: fitCalibration(trials, (opinions) => fuse(plain, opinions), plain.prior.length),
  };
}
