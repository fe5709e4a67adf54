import { hash } from 'node:crypto';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { readSettings } from '@coursepulse/core';
import { ModelDirectory } from '@coursepulse/inference';
import { inTrainer } from '@coursepulse/tensorflow/launch';
import type { Job } from './job.js';
import type { HeldOut, Request, Result } from './messages.js';

export { code } from './card.js';
export { type Job, type JobExample, type Preset, presetSettings, type Settings } from './job.js';
export type { HeldOut } from './messages.js';

export interface Trained {
  directory: ModelDirectory;
  heldOut: HeldOut[];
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
  const { files, heldOut } = (await inTrainer('classifier', {
    job,
    checkpoints,
  } satisfies Request)) as Result;
  const trained = { directory: new ModelDirectory(files, 'that was just trained'), heldOut };
  await keep?.(trained);
  rmSync(checkpoints, { recursive: true, force: true });
  return trained;
}
