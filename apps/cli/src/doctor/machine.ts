import { readFileSync } from 'node:fs';
import { bundledPath, type Settings } from '@coursepulse/core';
import { isSetUp } from '@coursepulse/tensorflow/setup';
import { examine, fail, type Finding, ok, skip, type Verdict } from './finding.js';
import type * as Models from './models.js';

const REINSTALL = 'Install coursepulse again on this machine, with its optional dependencies.';

/** Each is loaded here and not at the top, so that one that is broken is a finding. */
const NATIVE = {
  'onnxruntime-node': () => import('onnxruntime-node'),
  tokenizers: () => import('tokenizers'),
  'lz4-napi': () => import('lz4-napi'),
};

function nodeVersion(): Verdict {
  const manifest = readFileSync(bundledPath('package.json'), 'utf8');
  const least = (JSON.parse(manifest) as { engines: { node: string } }).engines.node.replace('>=', '');
  const { node } = process.versions;
  return node.localeCompare(least, 'en', { numeric: true }) >= 0
    ? ok(`${node} on ${process.platform}-${process.arch}`)
    : fail(`${node} is too old. Install Node ${least} or later.`);
}

async function nativeModules(): Promise<Verdict> {
  for (const [name, load] of Object.entries(NATIVE)) {
    await load().catch((error: unknown) => {
      throw new Error(`${name} does not load: ${(error as Error).message}`);
    });
  }
  return ok(Object.keys(NATIVE).join(', '));
}

function tensorflow(): Verdict {
  return isSetUp()
    ? ok('set up; `coursepulse trainer status` loads it')
    : skip('not set up. Only training a network needs it: `coursepulse trainer setup`');
}

/** One after another, because they take the processor. Without settings, only what needs none is checked. */
export async function checkMachine(settings?: Settings): Promise<Finding[]> {
  const models = (): Promise<typeof Models> => import('./models.js');
  const local = (name: string, work: () => Verdict | Promise<Verdict>, fix = REINSTALL): Promise<Finding> =>
    examine({ name, fix, alwaysAdvise: true }, work);
  const findings = [
    await local('node', nodeVersion),
    await local('native modules', nativeModules),
    await local('models', async () => (await models()).checksums()),
  ];
  if (!settings) return findings;
  return [
    ...findings,
    await local('inference', async () => (await models()).inference()),
    await local('device', async () => (await models()).device(settings), 'Or set COURSEPULSE_DEVICE to cpu.'),
    await local('tensorflow', tensorflow),
  ];
}
