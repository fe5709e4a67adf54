import { execFile, execFileSync } from 'node:child_process';
import { hash } from 'node:crypto';
import { existsSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { promisify } from 'node:util';
import { bundledPath } from '@coursepulse/core';

const REQUIREMENTS = bundledPath('examples/python/requirements.txt');

/** A Python that has the examples' pinned packages. The first call installs them. */
export function python() {
  const folder = bundledPath('.cache', `python-${hash('sha256', readFileSync(REQUIREMENTS)).slice(0, 8)}`);
  if (!existsSync(folder)) {
    const partial = `${folder}.${process.pid}`;
    execFileSync('python3', ['-m', 'venv', partial]);
    execFileSync(`${partial}/bin/python`, ['-m', 'pip', 'install', '--quiet', '-r', REQUIREMENTS], {
      stdio: 'pipe',
    });
    // Another test file may have been first.
    if (existsSync(folder)) rmSync(partial, { recursive: true });
    else renameSync(partial, folder);
  }
  return `${folder}/bin/python`;
}

/** Runs an action of test/probes/kafka-client.py. */
export const librdkafka = (...args) =>
  promisify(execFile)(python(), [bundledPath('test/probes/kafka-client.py'), ...args]);
