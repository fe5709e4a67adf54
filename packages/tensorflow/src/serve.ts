import { UserError } from '@coursepulse/core';
import type { Reply, Request, Run } from './messages.js';

/** The trainer process's side of `inTrainer`: takes one task from its parent, and answers with its result. */
export async function serveTask(
  tasks: Record<string, (input: never, run: Run) => Promise<unknown>>,
): Promise<void> {
  const send = (reply: Reply): Promise<unknown> => new Promise((resolve) => process.send!(reply, resolve));
  const stop = new AbortController();
  // A terminal signals both processes, and the parent passes its signal on, so a second one must do no harm.
  for (const event of ['SIGINT', 'SIGTERM', 'disconnect']) process.on(event, () => stop.abort());
  const { task, input } = await new Promise<Request>((resolve) => process.once('message', resolve));
  try {
    const report = (progress: Reply): void => void send(progress);
    await send({ kind: 'done', result: await tasks[task]!(input as never, { report, signal: stop.signal }) });
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    await send({ kind: 'refused', text: error.message });
  } finally {
    if (process.connected) process.disconnect!();
  }
}
