import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { tmpdir } from 'node:os';
import pLimit from 'p-limit';
import { bundledPath } from '@coursepulse/core';
import { startFromEmptyStore } from './empty-store.js';

/** The developer's own servers and keys must not leak into a test. */
export const cleanEnv = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(KAFKA|CLICKHOUSE|COURSEPULSE|SCHEMA_REGISTRY|npm)_/.test(name),
  ),
);

export const SAMPLE_ARGS = ['reviews', 'tweets', 'posts', 'attempts'].flatMap((name) => [
  `--${name}`,
  bundledPath('samples', `${name}.csv`),
]);

export const VIEWS = [
  'reviews',
  'review_sentences',
  'tweets',
  'posts',
  'attempts',
  'mastery',
  'recommendations',
  'forum_interventions',
  'forum_triage',
  'forum_threads',
];

/** Starts the built command. Its output gathers in `stdout` and `stderr`. A null `input` stays open. */
export function start(args, { env = {}, input = '', cwd = tmpdir() } = {}) {
  const child = spawn(process.execPath, [bundledPath('apps/cli/bin/coursepulse.js'), ...args], {
    cwd,
    env: { ...cleanEnv, ...env },
  });
  const handle = {
    stdout: '',
    stderr: '',
    child,
    done: once(child, 'close').then(([code]) => ({ code, stdout: handle.stdout, stderr: handle.stderr })),
    stop: (signal = 'SIGTERM') => (child.kill(signal), handle.done),
  };
  child.stdout.setEncoding('utf8').on('data', (text) => (handle.stdout += text));
  child.stderr.setEncoding('utf8').on('data', (text) => (handle.stderr += text));
  if (input !== null) child.stdin.end(input);
  return handle;
}

export const cli = (args, options) => start(args, options).done;

/** Runs the command, which must succeed, and returns what it printed. */
export async function ok(args, options) {
  startFromEmptyStore(args);
  const { code, stdout, stderr } = await cli(args, options);
  if (code !== 0) throw new Error(`coursepulse ${args[0]} exited with ${code}: ${stderr}`);
  return stdout;
}

export const jsonLines = (text) =>
  text
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));

const inTurn = pLimit(1);

/** Opens a store in this process, which saves a start-up for each query. chDB holds one at a time. */
const withStore = (location, work) =>
  inTurn(async () => {
    const { migrate, Warehouse } = await import('@coursepulse/warehouse');
    const warehouse = await Warehouse.open(location);
    try {
      await migrate(warehouse);
      return await work(warehouse);
    } finally {
      await warehouse.close();
    }
  });

/** The rollups are as the last command left them. */
export const inStore = (folder, work) => withStore({ folder }, work);

/** As `sql` would run it, with the rollups brought up to date. */
export const query = (folder, sql) =>
  inStore(folder, async (warehouse) => {
    await (await import('@coursepulse/warehouse')).refreshRollups(warehouse);
    return warehouse.query(sql);
  });

/** Every row of these tables or views, as sorted JSON. */
export async function contentsOf(warehouse, names, columns = '*') {
  const contents = {};
  for (const name of names)
    contents[name] = (await warehouse.query(`SELECT ${columns} FROM ${name}`))
      .map((row) => JSON.stringify(row))
      .sort();
  return contents;
}

export const viewContents = (location, views = VIEWS) =>
  withStore(location, (warehouse) => contentsOf(warehouse, views));
