import { mean, rollups, sum } from 'd3-array';
import { softmax } from '@coursepulse/inference';

const BINS = 10;
const [COLDEST, HOTTEST] = [0.25, 8];

export interface Calibration {
  /** Expected calibration error: the mean gap between confidence and accuracy, over rows. */
  error: number;
  /** The tenths of confidence that hold any rows. */
  bins: { from: number; to: number; rows: number; confidence: number; accuracy: number }[];
}

export function calibration(
  answers: readonly { confidence: number; correct: boolean | number }[],
): Calibration {
  const bins = rollups(
    answers,
    (rows) => rows,
    ({ confidence }) => Math.min(Math.floor(confidence * BINS), BINS - 1),
  )
    .sort(([a], [b]) => a - b)
    .map(([bin, rows]) => ({
      from: bin / BINS,
      to: (bin + 1) / BINS,
      rows: rows.length,
      confidence: mean(rows, ({ confidence }) => confidence)!,
      accuracy: mean(rows, ({ correct }) => Number(correct))!,
    }));
  const gaps = sum(bins, ({ rows, confidence, accuracy }) => rows * Math.abs(confidence - accuracy));
  return { error: gaps / (answers.length || 1), bins };
}

/**
 * The divisor of logits that makes held-out labels likeliest (Guo et al. 2017). As in Platt's method, the labels
 * are softened by one pseudo-count, so that a few right answers do not prove certainty.
 */
export function fitTemperature(rows: readonly { logits: ArrayLike<number>; label: number }[]): number {
  const doubt = 1 / (rows.length + 2);
  // The loss is convex in 1 / temperature, so the sign of this slope says which way the best one lies.
  const slope = (temperature: number): number =>
    sum(rows, ({ logits, label }) => {
      const values = Float64Array.from(logits);
      const expected = sum(softmax(values.map((logit) => logit / temperature)), (p, k) => p * values[k]!);
      return expected - (1 - doubt) * values[label]! - doubt * mean(values)!;
    });
  let [low, high] = [COLDEST, HOTTEST];
  while (high - low > 1e-4) {
    const middle = (low + high) / 2;
    [low, high] = slope(middle) > 0 ? [middle, high] : [low, middle];
  }
  return Number(low.toFixed(3));
}

/** The cross-entropy of a prediction against credit from 0 to 1. */
export function logLoss(predicted: number, credit: number): number {
  const safe = Math.min(Math.max(predicted, 1e-4), 1 - 1e-4);
  return -(credit * Math.log(safe) + (1 - credit) * Math.log(1 - safe));
}
