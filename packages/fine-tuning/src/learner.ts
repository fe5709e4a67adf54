import { mean } from 'd3-array';
import { argmax, splitLogits } from '@coursepulse/inference';
import {
  classify,
  type Design,
  encode,
  isHeadWeight,
  type Weight,
  type Weights,
} from '@coursepulse/networks';
import { Adam, onGpu, Parameters, type Tensor, TensorOps, tf, type Training } from '@coursepulse/tensorflow';
import { compare } from '@coursepulse/training';
import { type Row, withinTokens } from './batches.js';
import { FrozenEncoder } from './frozen-encoder.js';
import type { Job } from './job.js';

/** A larger batch is taken in parts, so that memory does not depend on the batch size or the texts. Embeddings alone take little. */
const TOKENS_AT_ONCE = onGpu ? 4_096 : 1_024;

/** A network in training: its loss, its optimiser and its score. */
export class Learner {
  readonly parameters: Parameters;
  readonly optimiser: Adam;
  private readonly frozen?: FrozenEncoder;
  /** [logits, logits]: 1 where two logits belong to one output. */
  private readonly siblings: Tensor;

  constructor(
    private readonly job: Job,
    private readonly design: Design,
    weights: Weights,
  ) {
    this.parameters = new Parameters(weights, job.seed);
    // One pass makes every weight that the network uses.
    tf.tidy(() => void this.logits([{ ids: [0, 0], repeats: 1, targets: [] }]));
    const names = [...this.parameters.tensors.keys()];
    this.optimiser = new Adam(this.parameters, job.freeze ? names.filter(isHeadWeight) : names);
    if (job.freeze && design.bert) this.frozen = new FrozenEncoder(this.parameters, design);
    const owners = job.outputs.flatMap(({ labels }, output) => labels.map(() => output));
    this.siblings = tf.tensor(owners.map((a) => owners.map((b) => Number(a === b))));
  }

  /** One step at `share` of the peak learning rates. Returns the loss. */
  learn(batch: Row[], step: number, share: number): number {
    const { learningRate, headLearningRate } = this.job.settings;
    const encoderRate = learningRate ?? 0.04 / this.design.bert!.width;
    const losses = withinTokens(batch, this.design.bert?.layers === 0 ? Infinity : TOKENS_AT_ONCE).map(
      (rows, part) => {
        const encoded = this.frozen?.encode(rows);
        return () => this.loss(rows, [this.job.seed * 1_000_003 + step, part * 1_000], encoded);
      },
    );
    return this.optimiser.minimise(
      losses,
      step,
      (name) => share * (isHeadWeight(name) ? headLearningRate : encoderRate),
    );
  }

  /** Macro-F1, averaged over the outputs. */
  score(rows: Row[]): number {
    const { outputs } = this.job;
    const names = outputs.flatMap(({ labels }) => labels);
    const answers = outputs.map(() => ({ truth: [] as string[], predicted: [] as string[] }));
    for (const batch of withinTokens(rows, TOKENS_AT_ONCE)) {
      this.predict(batch).forEach((row, i) => {
        const parts = splitLogits(row, outputs);
        for (const { output, logit } of batch[i]!.targets) {
          answers[output]!.truth.push(names[logit]!);
          answers[output]!.predicted.push(outputs[output]!.labels[argmax(parts[output]!)]!);
        }
      });
    }
    return mean(answers, ({ truth, predicted }) =>
      truth.length > 0 ? compare(truth, predicted).macroF1 : undefined,
    )!;
  }

  private predict(rows: Row[]): Float32Array[] {
    const values = tf.tidy(() => this.logits(rows, this.frozen?.encode(rows)).dataSync<'float32'>());
    return rows.map((_, row) => values.subarray(row * this.design.logits, (row + 1) * this.design.logits));
  }

  /** Weighted cross-entropy, with a softmax for each output. */
  private loss(rows: Row[], seed: [number, number], encoded?: Weight): Tensor {
    const { dropout, batchSize } = this.job.settings;
    const width = this.design.logits;
    const wanted = new Float32Array(rows.length * width);
    rows.forEach(({ targets }, row) => {
      for (const { logit, weight } of targets) wanted[row * width + logit] = weight / batchSize;
    });
    const logits = tf.clipByValue(this.logits(rows, encoded, { dropout, seed }), -80, 80);
    const totals = tf.matMul(tf.exp(logits), this.siblings);
    return tf.sum(tf.mul(tf.sub(tf.log(totals), logits), tf.tensor(wanted, logits.shape)));
  }

  private logits(rows: Row[], encoded?: Weight, training?: Training): Tensor {
    const ops = new TensorOps(
      this.parameters,
      rows.map(({ ids }) => ids),
      training,
    );
    return classify(
      ops,
      encoded ? tf.tensor(encoded.data, encoded.shape) : encode(ops, this.design),
      this.design,
    );
  }
}
