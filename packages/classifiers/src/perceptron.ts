import { shuffler, sum } from 'd3-array';
import { randomLcg } from 'd3-random';
import { softmax } from '@coursepulse/inference';
import { addOuterProduct, addProduct } from '@coursepulse/training';
import { type Algorithm, rowByRow, type Sample } from './shape.js';

const [HIDDEN, BATCH, RATE, PENALTY, BETA] = [100, 200, 1e-3, 1e-4, 0.999];
const [MAX_EPOCHS, PATIENCE, TOLERANCE] = [200, 10, 1e-4];

/** Each is [inputs + 1, outputs]. The last row is the bias. */
type Layers = Record<'hidden' | 'output', Float32Array>;

const EVERY_UNIT = Int32Array.from({ length: HIDDEN + 1 }, (_, i) => i);

function withBias({ indices, values }: Sample, features: number): Sample {
  return { indices: Int32Array.of(...indices, features), values: Float32Array.of(...values, 1) };
}

function forward({ hidden, output }: Layers, input: Sample): { units: Sample; probabilities: Float64Array } {
  const sums = addProduct(new Float64Array(HIDDEN), input, hidden);
  const units = { indices: EVERY_UNIT, values: new Float32Array(HIDDEN + 1).fill(1) };
  for (let i = 0; i < HIDDEN; i++) units.values[i] = Math.max(sums[i]!, 0);
  return {
    units,
    probabilities: softmax(addProduct(new Float64Array(output.length / (HIDDEN + 1)), units, output)),
  };
}

/**
 * Adam for a matrix of which a batch touches few rows. Only those are visited: a row takes at once the whole move
 * that momentum would spread over the next steps, and its second moment catches up on the steps that it missed.
 */
class SparseAdam {
  readonly gradient: Float64Array;
  private readonly squares: Float32Array;
  private readonly lastStep: Int32Array;

  constructor(
    private readonly weights: Float32Array,
    private readonly width: number,
  ) {
    this.gradient = new Float64Array(weights.length);
    this.squares = new Float32Array(weights.length);
    this.lastStep = new Int32Array(weights.length / width);
  }

  update(rows: Int32Array, step: number, batchWeight: number): void {
    const { weights, gradient, squares, lastStep, width } = this;
    const rate = RATE * Math.sqrt(1 - BETA ** step);
    for (const row of rows) {
      if (lastStep[row] === step) continue;
      const decay = BETA ** (step - lastStep[row]!);
      lastStep[row] = step;
      for (let i = row * width; i < (row + 1) * width; i++) {
        const slope = (gradient[i]! + PENALTY * weights[i]!) / batchWeight;
        squares[i] = decay * squares[i]! + (1 - BETA) * slope * slope;
        weights[i]! -= (rate * slope) / (Math.sqrt(squares[i]!) + 1e-8);
        gradient[i] = 0;
      }
    }
  }
}

/** A multilayer perceptron with one hidden layer of rectified units. */
export const perceptron: Algorithm<Layers> = {
  fit({ samples, features, classes, seed }) {
    const random = randomLcg(seed);
    const glorot = (inputs: number, outputs: number): Float32Array =>
      new Float32Array((inputs + 1) * outputs).map(
        () => (2 * random() - 1) * Math.sqrt(6 / (inputs + outputs)),
      );
    const layers = { hidden: glorot(features, HIDDEN), output: glorot(HIDDEN, classes) };
    const [first, second] = [new SparseAdam(layers.hidden, HIDDEN), new SparseAdam(layers.output, classes)];
    const inputs = samples.map((sample) => ({ ...sample, ...withBias(sample, features) }));
    const unitSlopes = new Float64Array(HIDDEN);

    function learn(input: (typeof inputs)[number]): number {
      const { units, probabilities: slopes } = forward(layers, input);
      const loss = -input.weight * Math.log(slopes[input.label]! + 1e-12);
      for (let k = 0; k < classes; k++) slopes[k] = input.weight * (slopes[k]! - Number(k === input.label));
      unitSlopes.fill(0);
      for (let i = 0; i < HIDDEN; i++) {
        if (units.values[i]! > 0)
          for (let k = 0; k < classes; k++) unitSlopes[i]! += slopes[k]! * layers.output[i * classes + k]!;
      }
      addOuterProduct(second.gradient, units, slopes);
      addOuterProduct(first.gradient, input, unitSlopes);
      return loss;
    }

    const total = sum(inputs, ({ weight }) => weight);
    for (
      let epoch = 0, step = 0, best = Infinity, stalled = 0;
      epoch < MAX_EPOCHS && stalled <= PATIENCE;
      epoch++
    ) {
      let loss = 0;
      shuffler(random)(inputs);
      for (let from = 0; from < inputs.length; from += BATCH) {
        const batch = inputs.slice(from, from + BATCH);
        const batchWeight = sum(batch, ({ weight }) => weight);
        loss += sum(batch, learn) / total;
        second.update(EVERY_UNIT, ++step, batchWeight);
        for (const { indices } of batch) first.update(indices, step, batchWeight);
      }
      stalled = loss > best - TOLERANCE ? stalled + 1 : 0;
      best = Math.min(best, loss);
    }
    return layers;
  },

  open: (layers, { features }) =>
    rowByRow((sample) => forward(layers, withBias(sample, features)).probabilities),
};
