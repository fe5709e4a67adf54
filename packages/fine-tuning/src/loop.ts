import { setImmediate } from 'node:timers/promises';
import { range, sum } from 'd3-array';
import { UserError } from '@coursepulse/core';
import { Checkpoints, memoryInUse, rateShare, type Run } from '@coursepulse/tensorflow';
import { epochBatches, type Row } from './batches.js';
import type { Job } from './job.js';
import type { Learner } from './learner.js';

const CHECKPOINT_EVERY_MS = 300_000;

/** Trains from the last checkpoint on, and leaves the learner with the weights of its best epoch. */
export async function fit(
  learner: Learner,
  job: Job,
  rows: Row[],
  heldOut: Row[],
  run: Run & { checkpoints: string },
): Promise<void> {
  const { epochs, batchSize, schedule } = job.settings;
  const batchesOf = (epoch: number): Row[][] => epochBatches(rows, epoch, batchSize, job.seed);
  const steps = sum(range(epochs), (epoch) => batchesOf(epoch).length);
  const checkpoints = new Checkpoints(run.checkpoints, learner.optimiser);
  const position = checkpoints.restore();
  run.report({ kind: 'start', step: position.step, steps });

  let savedAt = Date.now();
  for (let epoch = 0, before = 0; epoch < epochs; epoch++) {
    const batches = batchesOf(epoch);
    const left = batches.slice(position.step - before);
    before += batches.length;
    let total = 0;
    for (const [i, batch] of left.entries()) {
      const step = ++position.step;
      const loss = learner.learn(batch, step, rateShare(schedule, (step - 0.5) / steps));
      if (!Number.isFinite(loss)) throw new UserError('Training diverged. Lower --learning-rate.');
      total += loss;
      run.report({ kind: 'step', step, loss: total / (i + 1) });

      let due = step === steps || Date.now() - savedAt > CHECKPOINT_EVERY_MS;
      if (step === before) {
        const score = heldOut.length > 0 ? learner.score(heldOut) : null;
        if (score !== null && score >= (position.best?.score ?? 0))
          [position.best, due] = [{ step, score }, true];
        run.report({
          kind: 'epoch',
          epoch: epoch + 1,
          epochs,
          loss: total / left.length,
          score: score === null ? null : { name: 'macro-F1', value: score },
          ...memoryInUse(),
        });
      }
      await setImmediate();
      if (due || run.signal.aborted) {
        checkpoints.save(position);
        savedAt = Date.now();
      }
      if (run.signal.aborted)
        throw new UserError(`Stopped at step ${step} of ${steps}. Run the same command to resume.`);
    }
  }
  if (position.best) learner.parameters.write(checkpoints.weightsAt(position.best.step));
}
