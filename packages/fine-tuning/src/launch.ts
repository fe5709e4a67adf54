import { type ChildProcess, fork } from 'node:child_process';
import { hash } from 'node:crypto';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { bundledPath, readSettings, UserError } from '@coursepulse/core';
import { ModelDirectory } from '@coursepulse/inference';
import { requireSetUp, tensorflowEnv } from '@coursepulse/tensorflow/setup';
import type { Job } from './job.js';
import type { HeldOut, Reply, Request } from './messages.js';
import { ProgressDisplay } from './progress.js';

export { code } from './card.js';
export { type Job, type JobExample, type Preset, presetSettings, type Settings } from './job.js';
export type { HeldOut } from './messages.js';

export interface Trained {
  directory: ModelDirectory;
  heldOut: HeldOut[];
}

function startTrainer(...args: string[]): ChildProcess {
  requireSetUp();
  const env = tensorflowEnv();
  return fork(bundledPath('dist', 'trainer.js'), args, { env, execArgv: [], serialization: 'advanced' });
}

/** Prints what the trainer would run on. Fails if TensorFlow does not load. */
export async function printDevice(): Promise<void> {
  const [exitCode] = (await once(startTrainer('--device'), 'exit')) as [number | null];
  if (exitCode !== 0) throw new UserError('TensorFlow does not load. Run `coursepulse trainer setup` again.');
}

async function train(request: Request): Promise<Trained> {
  const trainer = startTrainer();
  const display = new ProgressDisplay();
  let last: Extract<Reply, { kind: 'done' | 'refused' }> | undefined;
  trainer.on('message', (reply: Reply) => {
    if (reply.kind === 'done' || reply.kind === 'refused') last = reply;
    else display.show(reply);
  });
  // The first signal asks for a checkpoint. A second ends this process, and the trainer follows.
  const stop = (): void => void trainer.kill();
  process.once('SIGINT', stop).once('SIGTERM', stop);
  trainer.send(request, () => undefined);
  const [exitCode, signal] = (await once(trainer, 'close')) as [number | null, string | null];
  process.off('SIGINT', stop).off('SIGTERM', stop);
  display.stop();

  if (last?.kind === 'done')
    return { directory: new ModelDirectory(last.files, 'that was just trained'), heldOut: last.heldOut };
  const hint = signal === 'SIGKILL' ? ' Memory may have run out. Try a smaller encoder, or --freeze.' : '';
  throw new UserError(last?.text ?? `The trainer ended with ${signal ?? `status ${exitCode}`}.${hint}`);
}

/**
 * Runs a job in the trainer process, so that this one never loads TensorFlow. The same job resumes from its last
 * checkpoint, which is deleted only once `keep` has put the model somewhere.
 */
export async function fineTune(
  job: Job,
  keep?: (trained: Trained) => void | Promise<void>,
): Promise<Trained> {
  const identity = hash('sha256', JSON.stringify(job)).slice(0, 16);
  const checkpoints = join(readSettings().COURSEPULSE_CACHE, 'checkpoints', identity);
  const trained = await train({ job, checkpoints });
  await keep?.(trained);
  rmSync(checkpoints, { recursive: true, force: true });
  return trained;
}
