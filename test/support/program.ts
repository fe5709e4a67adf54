import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cleanEnv } from './cli.js';
import { until } from './scratch.js';

/** Starts programs, all of which are killed after the test file. */
export function programs() {
  const all = [];
  afterAll(() => Promise.all(all.map(({ stop }) => stop('SIGKILL'))));
  return (command, args, { env, ...options } = {}) => {
    const child = spawn(command, args, {
      ...options,
      env: { ...cleanEnv, ...env },
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    const handle = {
      stdout: '',
      stderr: '',
      pid: child.pid,
      done: once(child, 'close').then(([code]) => ({ code, stdout: handle.stdout, stderr: handle.stderr })),
      stop: (signal = 'SIGTERM') => (child.kill(signal), handle.done),
      /** Fails with the program's log if it ends first. */
      until: (condition) =>
        until(
          () => {
            if (child.exitCode !== null) throw new Error(`${args.join(' ')} ended: ${handle.stderr}`);
            return condition(handle);
          },
          `${args.join(' ')}: ${condition}`,
        ),
    };
    child.stdout.setEncoding('utf8').on('data', (text) => (handle.stdout += text));
    child.stderr.setEncoding('utf8').on('data', (text) => (handle.stderr += text));
    all.push(handle);
    return handle;
  };
}
