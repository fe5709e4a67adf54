import { setImmediate } from 'node:timers/promises';
import { mean, range, shuffler, sum } from 'd3-array';
import { randomLcg } from 'd3-random';
import { UserError } from '@coursepulse/core';
import { sigmoid } from '@coursepulse/inference';
import {
  Adam,
  device,
  memoryInUse,
  Parameters,
  rateShare,
  recurrent,
  type Run,
  type Tensor,
  tf,
  type Training,
} from '@coursepulse/tensorflow';
import { logLoss } from '@coursepulse/training';
import { layersOf } from '../encoding.js';
import type { FittedNetwork, NetworkJob } from './job.js';
import { batchOf, type Window, windowsOf } from './windows.js';

/** A DKT network in training. Importing this module loads TensorFlow. */
class Student {
  readonly parameters: Parameters;

  constructor(private readonly job: NetworkJob) {
    this.parameters = new Parameters(new Map(), job.settings.seed);
  }

  /** The logits of a batch, time first, and its summed loss. It hands each window's last state on to the next. */
  forward(windows: readonly Window[], training?: Training): { logits: Tensor; loss: Tensor } {
    const { design, examples } = this.job;
    const batch = batchOf(design, examples, windows);
    const { outputs, next } = recurrent(this.parameters, layersOf(design), batch, training);
    const size = 2 * design.units;
    windows.forEach((window, lane) => window.next?.memory.set(next.subarray(lane * size, (lane + 1) * size)));

    const logits = tf.add(
      tf.sum(tf.mul(outputs, tf.tensor(batch.queries, outputs.shape)), 1),
      tf.tensor(batch.offsets),
    );
    const losses = tf.sub(tf.softplus(logits), tf.mul(logits, tf.tensor(batch.correct)));
    return { logits, loss: tf.sum(tf.mul(losses, tf.tensor(batch.present))) };
  }

  /** The logit of each row of the windows, which must start at row 0. */
  predict(windows: readonly Window[]): Float32Array {
    const result = new Float32Array(sum(windows, ({ length }) => length));
    for (const level of Map.groupBy(windows, ({ depth }) => depth).values()) {
      for (const lanes of chunks(level, 256)) {
        const logits = tf.tidy(() => this.forward(lanes).logits.dataSync<'float32'>());
        lanes.forEach(({ from, length }, lane) => {
          for (let step = 0; step < length; step++) result[from + step] = logits[step * lanes.length + lane]!;
        });
      }
    }
    return result;
  }
}

function chunks<T>(items: readonly T[], size: number): T[][] {
  return range(0, items.length, size).map((from) => items.slice(from, from + size));
}

/** Trains by truncated backpropagation through time, and keeps the epoch with the best validation loss. */
export async function fitNetwork(job: NetworkJob, { report, signal }: Run): Promise<FittedNetwork> {
  const { design, settings, examples, validationLearners } = job;
  const { epochs, batchSize, seed, dropout } = settings;
  const validation = windowsOf(examples, range(validationLearners), design.units);
  const training = windowsOf(examples, range(validationLearners, examples.starts.length - 1), design.units);
  const student = new Student(job);
  // One pass makes every weight.
  student.predict(validation.slice(0, 1));
  const optimiser = new Adam(student.parameters, [...student.parameters.tensors.keys()]);
  const shuffle = shuffler(randomLcg(seed));
  const perEpoch = Math.ceil(training.length / batchSize);
  const rows = sum(training, ({ length }) => length);
  report({ kind: 'note', text: `Training the network on ${device()}.` });
  report({ kind: 'start', step: 0, steps: epochs * perEpoch });

  let best: (FittedNetwork & { loss: number; epoch: number }) | undefined;
  for (let epoch = 1, step = 0; epoch <= epochs && epoch <= (best?.epoch ?? 0) + settings.patience; epoch++) {
    let total = 0;
    for (const [i, windows] of chunks(shuffle(training), batchSize).entries()) {
      const rate = settings.learningRate * rateShare(settings.schedule, (++step - 0.5) / (epochs * perEpoch));
      const loss = (): Tensor =>
        tf.div(student.forward(windows, { dropout, seed: [seed, step] }).loss, rows / perEpoch);
      total += optimiser.minimise([loss], step, () => rate);
      if (!Number.isFinite(total)) throw new UserError('Training diverged.');
      report({ kind: 'step', step, loss: total / (i + 1) });
      await setImmediate();
      if (signal.aborted) throw new UserError('Stopped. No model has changed.');
    }
    const logits = student.predict(validation);
    const loss = mean(logits, (logit, row) => logLoss(sigmoid(logit), examples.correct[row]!))!;
    if (!best || loss < best.loss) best = { weights: student.parameters.read(), logits, loss, epoch };
    report({
      kind: 'epoch',
      epoch,
      epochs,
      loss: total / perEpoch,
      score: { name: 'loss', value: loss },
      ...memoryInUse(),
    });
  }
  return { weights: best!.weights, logits: best!.logits };
}
