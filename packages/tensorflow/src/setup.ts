import { spawnSync } from 'node:child_process';
import { copyFileSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { bundledPath, UserError } from '@coursepulse/core';
import { home, PACKAGE } from './home.js';

export { isSetUp, requireSetUp, tensorflowEnv } from './home.js';

export interface SetUpOptions {
  from?: 'conda' | 'download';
  device?: 'cpu' | 'cuda';
}

const CONDA_VERSION = '2.19.1';

function works(command: string, ...args: string[]): boolean {
  return spawnSync(command, args, { stdio: 'ignore' }).status === 0;
}

function step(what: string, cwd: string, command: string, ...args: string[]): void {
  process.stderr.write(`${what}…\n`);
  const { status, error, stdout, stderr } = spawnSync(command, args, {
    cwd,
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  });
  if (status === 0) return;
  throw new UserError(
    `${what} failed.\n${error?.message ?? `${stdout}${stderr}`.trim().split('\n').slice(-15).join('\n')}`,
  );
}

/** Installs tfjs-node-gpu and a libtensorflow for it in the cache, replacing any earlier set-up. */
export function setUp({ from, device }: SetUpOptions): void {
  const { root, conda, ready } = home();
  const manager =
    from === 'download'
      ? undefined
      : ['micromamba', 'mamba', 'conda'].find((name) => works(name, '--version'));
  if (!manager && (from === 'conda' || device)) {
    throw new UserError(
      '--from conda and --device choose a conda-forge build, which needs micromamba, mamba or conda.',
    );
  }

  rmSync(root, { recursive: true, force: true });
  mkdirSync(root, { recursive: true });
  for (const file of ['package.json', 'npm-shrinkwrap.json']) {
    copyFileSync(bundledPath('infra', 'tensorflow', file), join(root, file));
  }
  step(
    `Installing ${PACKAGE}`,
    root,
    'npm',
    'ci',
    '--prefix',
    root,
    '--ignore-scripts',
    '--no-audit',
    '--no-fund',
  );

  const folder = join(root, 'node_modules', PACKAGE);
  if (manager) {
    const build = device ?? (works('nvidia-smi', '-L') ? 'cuda' : 'cpu');
    const create = ['create', '-y', '-q', '-p', conda, '--override-channels', '-c', 'conda-forge'];
    step(
      `Installing conda-forge's libtensorflow for ${build}`,
      root,
      manager,
      ...create,
      `libtensorflow=${CONDA_VERSION}=${build}*`,
    );
    mkdirSync(join(folder, 'deps'));
    for (const part of ['lib', 'include']) symlinkSync(join(conda, part), join(folder, 'deps', part));
    step(
      'Compiling the Node binding, with make, Python and a C++ compiler',
      folder,
      'npm',
      'run',
      'build-addon-from-source',
    );
  } else {
    step(
      "Downloading Google's libtensorflow (with micromamba installed, conda-forge's is used)",
      folder,
      'npm',
      'run',
      'install',
    );
  }
  writeFileSync(ready, '');
}
