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
  const poolAt = (point: Float64Array): Pool => ({
    weights: Object.fromEntries(names.map((name, m) => [name, point[m]! + Number(m === 0)])),
    bias: [...point.subarray(names.length)],
  });
  const solution = minimise((point, gradient) => {
    const pool = poolAt(point);
    gradient.set(point.map((value) => PENALTY * value));
    return (
      sum(point, (value) => (PENALTY * value * value) / 2) +
      sum(trials, ({ opinions, label, weight }) => {
        const probabilities = pooled(pool, opinions);
        probabilities.forEach((probability, k) => {
          const slope = weight * (probability - Number(k === label));
          gradient[names.length + k]! += slope;
          names.forEach((name, m) => (gradient[m]! += slope * logOf(opinions[name]![k]!)));
        });
        return -weight * Math.log(probabilities[label]!);
      })
    );
  }, names.length + classes);
  return poolAt(solution.map((value) => Number(value.toFixed(4))));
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
