import { execFile } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { bundledPath } from '@coursepulse/core';
import { cleanEnv } from './support/cli.js';
import { scratch } from './support/scratch.js';

const { file, path } = scratch();
const run = async (cwd, command, ...args) =>
  (await promisify(execFile)(command, args, { cwd, env: cleanEnv })).stdout;

// A copy of the working tree, because packing rebuilds dist/ under the other tests' feet.
const source = path('source');
beforeAll(async () => {
  const files = await run(
    bundledPath(),
    'git',
    'ls-files',
    '-z',
    '--cached',
    '--others',
    '--exclude-standard',
  );
  for (const name of files.split('\0').filter((each) => each && existsSync(bundledPath(each))))
    cpSync(bundledPath(name), join(source, name));
  await run(source, 'git', 'init', '--quiet');
  await run(source, 'git', 'add', '.');
  await run(
    source,
    'git',
    '-c',
    'user.name=test',
    '-c',
    'user.email=test@example.org',
    'commit',
    '--quiet',
    '--no-gpg-sign',
    '-m',
    'Copy',
  );
});

// npm packs the clone as `npm pack` would, and installs that.
test('installed from a git URL, run works', async () => {
  const project = path();
  mkdirSync(project);
  writeFileSync(join(project, 'package.json'), '{}');
  await run(project, 'npm', 'install', '--prefer-offline', '--no-audit', '--no-fund', `git+file://${source}`);

  const coursepulse = (...args) => run(project, join(project, 'node_modules/.bin/coursepulse'), ...args);
  expect(await coursepulse('run', '--reviews', file('text\nThe professor is wonderful.\n'))).toContain(
    'read 1 = stored 1',
  );
  expect(await coursepulse('sql', 'SELECT topic, sentiment FROM review_sentences', '--format', 'TSV')).toBe(
    'instructor\tpositive\n',
  );
}, 600_000);
