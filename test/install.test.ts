import { execFile } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { bundledPath } from '@coursepulse/core';
import { cleanEnv } from './support/cli.js';
import { scratch } from './support/scratch.js';

const { file, folder, path } = scratch();
const run = async (cwd, command, ...args) =>
  (await promisify(execFile)(command, args, { cwd, env: cleanEnv })).stdout;

/** A repository of the working tree, which npm clones, builds and packs. */
async function gitUrl() {
  const source = path('source');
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
  return `git+file://${source}`;
}

/** Of what is built already, because a rebuild would take dist/ from under the other tests. */
async function tarball() {
  const name = await run(
    bundledPath(),
    'npm',
    'pack',
    '--silent',
    '--ignore-scripts',
    '--pack-destination',
    folder,
  );
  return path(name.trim());
}

// A git install takes minutes, and so runs only on request.
const ways = [['npm pack', tarball], ...(process.env.TEST_GIT_INSTALL ? [['a git URL', gitUrl]] : [])];

test.each(ways)(
  'installed from %s, run works',
  async (_name, spec) => {
    const project = path();
    mkdirSync(project);
    writeFileSync(join(project, 'package.json'), '{}');
    await run(project, 'npm', 'install', '--prefer-offline', '--no-audit', '--no-fund', await spec());

    const coursepulse = (...args) => run(project, join(project, 'node_modules/.bin/coursepulse'), ...args);
    expect(await coursepulse('run', '--reviews', file('text\nThe professor is wonderful.\n'))).toContain(
      'read 1 = stored 1',
    );
    expect(await coursepulse('sql', 'SELECT topic, sentiment FROM review_sentences', '--format', 'TSV')).toBe(
      'instructor\tpositive\n',
    );
  },
  600_000,
);
