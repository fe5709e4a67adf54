import { readdirSync } from 'node:fs';
import { bundledPath, type Settings } from '@coursepulse/core';
import { bundledFolder, Classifier, ModelDirectory, Runner } from '@coursepulse/inference';
import { ok, type Verdict } from './finding.js';

export function checksums(): Verdict {
  const entries = readdirSync(bundledPath('models'), { withFileTypes: true });
  const names = entries.filter((entry) => entry.isDirectory()).map(({ name }) => name);
  for (const name of names) ModelDirectory.read(bundledPath('models', name));
  return ok(`${names.join(', ')} match their checksums`);
}

export async function inference(): Promise<Verdict> {
  const classifier = Classifier.bundled(1);
  await classifier.score(['ready']).finally(() => classifier.close());
  return ok(`${classifier.version} scored a text`);
}

/** Runs the bundled network as if it were fp32, with no leave to fall back on the CPU. */
async function runOnCuda(): Promise<void> {
  const runner = new Runner(ModelDirectory.read(bundledFolder()).network('fp32'), 1);
  const { COURSEPULSE_DEVICE: before = '' } = process.env;
  process.env.COURSEPULSE_DEVICE = 'cuda';
  try {
    await runner.run(['ready']);
  } finally {
    process.env.COURSEPULSE_DEVICE = before;
    await runner.close();
  }
}

export async function device({ COURSEPULSE_DEVICE: wanted }: Settings): Promise<Verdict> {
  if (wanted === 'cpu') return ok('the CPU');
  try {
    await runOnCuda();
  } catch (error) {
    if (wanted === 'cuda') throw error;
    return ok('the CPU, since CUDA cannot be used');
  }
  return ok('CUDA for fp32 models, and the CPU for int8 ones');
}
