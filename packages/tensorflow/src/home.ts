import { existsSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { readSettings, UserError } from '@coursepulse/core';

export const PACKAGE = '@tensorflow/tfjs-node-gpu';

/** Where the set-up puts things. `ready` is written last. */
export function home(): { root: string; conda: string; ready: string } {
  const root = resolve(readSettings().COURSEPULSE_CACHE, 'tensorflow');
  return { root, conda: join(root, 'conda'), ready: join(root, 'ready') };
}

export function isSetUp(): boolean {
  return existsSync(home().ready);
}

export function requireSetUp(): void {
  if (!isSetUp()) throw new UserError('Fine-tuning needs TensorFlow. Run `coursepulse trainer setup` once.');
}

/**
 * The environment of a process that loads TensorFlow. Conda's build needs Conda's C++ library, and Node would
 * load the system's first, so the path must be set before the process starts.
 */
export function tensorflowEnv(): NodeJS.ProcessEnv {
  const { conda } = home();
  const libraries = [existsSync(conda) && join(conda, 'lib'), process.env.LD_LIBRARY_PATH];
  return {
    TF_CPP_MIN_LOG_LEVEL: '2',
    TF_ENABLE_ONEDNN_OPTS: '1',
    TF_FORCE_GPU_ALLOW_GROWTH: 'true',
    ...process.env,
    LD_LIBRARY_PATH: libraries.filter(Boolean).join(delimiter),
  };
}
