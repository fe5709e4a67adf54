import { range, sum } from 'd3-array';
import { argmax, softmax } from '@coursepulse/inference';
import { minimise } from '@coursepulse/training';

/** Class probabilities by the name of the member that gave them. */
export type Opinions = Record<string, Float64Array>;

/** A logarithmic opinion pool: a weighted sum of the members' log probabilities, plus a bias for each class. */
export interface Pool {
  weights: Record<string, number>;
  bias: number[];
}

/** What members said of a text that they were not trained on. */
export interface Trial {
  opinions: Opinions;
  label: number;
  weight: number;
}

const [FOLDS, PENALTY] = [5, 1];
/** A member joins only if it lowers the cross-validated loss by this share. */
const MIN_GAIN = 0.005;

const logOf = (probability: number): number => Math.log(probability + 1e-4);

export function pooled({ weights, bias }: Pool, opinions: Opinions): Float64Array {
  const scores = Float64Array.from(bias);
  for (const name in weights)
    for (let k = 0; k < scores.length; k++) scores[k]! += weights[name]! * logOf(opinions[name]![k]!);
  return softmax(scores);
}

/** A majority vote. The members' mean probabilities count as one more vote, which can only settle a tie. */
export function voted(opinions: Opinions): Float64Array {
  const all = Object.values(opinions);
  if (all.length === 1) return all[0]!;
  const shares = new Float64Array(all[0]!.length);
  for (const opinion of all) {
    const choice = argmax(opinion);
    for (let k = 0; k < shares.length; k++) shares[k]! += Number(choice === k) + opinion[k]! / all.length;
  }
  for (let k = 0; k < shares.length; k++) shares[k]! /= all.length + 1;
  return shares;
}

/** With little evidence, the penalty leaves the first member's opinion as it is. */
export function fitPool(names: string[], trials: readonly Trial[], classes: number): Pool {
  // By trial, then by member, then by class. The search reads them many times.
  const logs = new Float64Array(trials.length * names.length * classes);
  let filled = 0;
  for (const { opinions } of trials)
    for (const name of names) for (let k = 0; k < classes; k++) logs[filled++] = logOf(opinions[name]![k]!);
  const scores = new Float64Array(classes);

  const solution = minimise((point, gradient) => {
    gradient.set(point.map((value) => PENALTY * value));
    let loss = 0;
    trials.forEach(({ label, weight }, i) => {
      const from = i * names.length * classes;
      for (let k = 0; k < classes; k++) {
        scores[k] = point[names.length + k]!;
        for (let m = 0; m < names.length; m++)
          scores[k]! += (point[m]! + Number(m === 0)) * logs[from + m * classes + k]!;
      }
      loss -= weight * Math.log(softmax(scores)[label]!);
      for (let k = 0; k < classes; k++) {
        const slope = weight * (scores[k]! - Number(k === label));
        gradient[names.length + k]! += slope;
        for (let m = 0; m < names.length; m++) gradient[m]! += slope * logs[from + m * classes + k]!;
      }
    });
    return sum(point, (value) => (PENALTY * value * value) / 2) + loss;
  }, names.length + classes);
  const fitted = Array.from(solution, (value) => Number(value.toFixed(4)));
  return {
    weights: Object.fromEntries(names.map((name, m) => [name, fitted[m]! + Number(m === 0)])),
    bias: fitted.slice(names.length),
  };
}

/** Each trial's probabilities, by a pool that was fitted without it. */
function crossValidated(names: string[], trials: readonly Trial[], classes: number): Float64Array[] {
  const pools = range(FOLDS).map((fold) =>
    fitPool(
      names,
      trials.filter((_, i) => i % FOLDS !== fold),
      classes,
    ),
  );
  return trials.map(({ opinions }, i) => pooled(pools[i % FOLDS]!, opinions));
}

/** Begins with the first member, and adds the most useful other while one earns its place. The result is calibrated. */
export function choosePool(
  trials: readonly Trial[],
  classes: number,
): { pool: Pool; predictions: Float64Array[] } {
  const [first, ...others] = Object.keys(trials[0]!.opinions);
  const tried = (names: string[]): { names: string[]; predictions: Float64Array[]; loss: number } => {
    const predictions = crossValidated(names, trials, classes);
    return {
      names,
      predictions,
      loss: -sum(trials, ({ label, weight }, i) => weight * Math.log(predictions[i]![label]!)),
    };
  };
  for (let best = tried([first!]); ;) {
    const { names, predictions, loss } = best;
    const [next] = others
      .filter((name) => !names.includes(name))
      .map((name) => tried([...names, name]))
      .sort((a, b) => a.loss - b.loss);
    if (!next || next.loss > loss * (1 - MIN_GAIN))
      return { pool: fitPool(names, trials, classes), predictions };
    best = next;
  }
}
