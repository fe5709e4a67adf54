import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import { bundledPath, UserError } from '@coursepulse/core';
import { requireSetUp, tensorflowEnv } from './home.js';
import type { Reply } from './messages.js';
import { ProgressDisplay } from './progress.js';

function startTrainer(...args: string[]): ChildProcess {
  requireSetUp();
  const env = tensorflowEnv();
  return fork(bundledPath('dist', 'trainer.js'), args, { env, execArgv: [], serialization: 'advanced' });
}

/** Prints what the trainer would run on. Fails if TensorFlow does not load. */
export async function printDevice(): Promise<void> {
  const [exitCode] = (await once(startTrainer('--device'), 'exit')) as [number | null];
  if (exitCode !== 0) throw new UserError('TensorFlow does not load. Run `coursepulse trainer setup` again.');
}

/** Runs a task in the trainer process, so that this one never loads TensorFlow. */
export async function inTrainer(task: string, input: unknown): Promise<unknown> {
  const trainer = startTrainer();
  const display = new ProgressDisplay();
  let last: Extract<Reply, { kind: 'done' | 'refused' }> | undefined;
  trainer.on('message', (reply: Reply) => {
    if (reply.kind === 'done' || reply.kind === 'refused') last = reply;
    else display.show(reply);
  });
  // The first signal asks for a checkpoint. A second ends this process, and the trainer follows.
  const stop = (): void => void trainer.kill();
  process.once('SIGINT', stop).once('SIGTERM', stop);
  trainer.send({ task, input }, () => undefined);
  const [exitCode, signal] = (await once(trainer, 'close')) as [number | null, string | null];
  process.off('SIGINT', stop).off('SIGTERM', stop);
  display.stop();

  if (last?.kind === 'done') return last.result;
  const hint = signal === 'SIGKILL' ? ' Memory may have run out. Try a smaller network.' : '';
  throw new UserError(last?.text ?? `The trainer ended with ${signal ?? `status ${exitCode}`}.${hint}`);
}
