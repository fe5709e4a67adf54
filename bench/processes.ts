import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, mkdtempSync, openSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { sum } from 'd3-array';
import { bundledPath } from '@coursepulse/core';

export type Command = readonly string[];
export type Environment = Record<string, string>;

export const COURSEPULSE: Command = [process.execPath, bundledPath('apps/cli/bin/coursepulse.js')];

/** Reading a process's memory takes milliseconds, so samples are skipped to keep it within this share of the time. */
const [SAMPLE_MS, SAMPLING_SHARE] = [200, 0.02];
const PATIENCE_MS = 600_000;
/** The user's own servers must never be benchmarked, or written to. */
const OWN_SETTING = /^(?:KAFKA_|CLICKHOUSE_|SCHEMA_REGISTRY_|COURSEPULSE_(?!CACHE|THREADS))/;

const folder = mkdtempSync(join(tmpdir(), 'coursepulse-bench-'));
const running = new Set<ChildProcess>();
let files = 0;
process.once('exit', () => {
  for (const child of running) child.kill('SIGKILL');
  rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
});
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => process.exit(1));

/** A new path, which is removed when the benchmark ends. */
export function scratch(name: string): string {
  return join(folder, `${files++}-${name}`);
}

/** The memory of a process and its descendants, with each shared page counted once. */
function bytesOf(pid: number | string): number {
  try {
    const children = readdirSync(`/proc/${pid}/task`).flatMap(
      (task) => readFileSync(`/proc/${pid}/task/${task}/children`, 'utf8').match(/\d+/g) ?? [],
    );
    return (
      1_024 * Number(/^Pss:\s+(\d+)/m.exec(readFileSync(`/proc/${pid}/smaps_rollup`, 'utf8'))?.[1] ?? 0) +
      sum(children, bytesOf)
    );
  } catch {
    // It has just ended.
    return 0;
  }
}

/** The seconds that `work` takes, and the most memory that the processes hold together meanwhile. */
export async function measure(
  processes: readonly Started[],
  work: Promise<unknown>,
): Promise<{ seconds: number; bytes: number }> {
  const began = performance.now();
  let bytes = 0;
  let sampling = 0;
  const sampler = setInterval(() => {
    const now = performance.now();
    if (sampling > SAMPLING_SHARE * (now - began)) return;
    bytes = Math.max(
      bytes,
      sum(processes, ({ child }) => bytesOf(child.pid!)),
    );
    sampling += performance.now() - now;
  }, SAMPLE_MS);
  await work.finally(() => clearInterval(sampler));
  return { seconds: (performance.now() - began) / 1_000, bytes };
}

export interface Started {
  child: ChildProcess;
  stdout: () => string;
  /** Fails unless the process ends with 0, or is stopped. */
  ended: Promise<void>;
  stop: () => Promise<void>;
}

/** Output goes to files, so that reading it takes nothing from the cores that are being timed. */
export function start([program = '', ...args]: Command, env: Environment = {}): Started {
  const paths = [scratch('stdout'), scratch('stderr')];
  const outputs = paths.map((path) => openSync(path, 'w'));
  const inherited = Object.entries(process.env).filter(([name]) => !OWN_SETTING.test(name));
  const child = spawn(program, args, {
    cwd: folder,
    env: { ...Object.fromEntries(inherited), ...env },
    stdio: ['ignore', ...outputs],
  });
  outputs.forEach(closeSync);
  running.add(child);
  let stopped = false;
  const ended = once(child, 'exit').then(([code]) => {
    running.delete(child);
    if (code !== 0 && !stopped)
      throw new Error(
        `${[program, ...args].join(' ')} failed:\n${readFileSync(paths[1]!, 'utf8').slice(-3_000)}`,
      );
  });
  // The failure is thrown wherever the process is waited for.
  ended.catch(() => undefined);
  return {
    child,
    ended,
    stdout: () => readFileSync(paths[0]!, 'utf8'),
    stop: () => ((stopped = true), child.kill('SIGKILL'), ended.catch(() => undefined)),
  };
}

export interface Finished {
  seconds: number;
  bytes: number;
  stdout: () => string;
}

export async function run(command: Command, env?: Environment): Promise<Finished> {
  const started = start(command, env);
  return { ...(await measure([started], started.ended)), stdout: started.stdout };
}

/** Fails at once if one of the processes that it depends on does. */
export async function until(
  what: string,
  done: () => boolean | Promise<boolean>,
  needed: readonly Started[] = [],
): Promise<void> {
  const failure = Promise.race(needed.map(({ ended }) => ended));
  failure.catch(() => undefined);
  for (const began = Date.now(); !(await done());) {
    if (Date.now() - began > PATIENCE_MS) throw new Error(`Gave up waiting for ${what}.`);
    await Promise.race([setTimeout(100), failure]);
  }
}
