import { once } from 'node:events';
import { UserError } from '@coursepulse/core';
import type { Reply, Request } from './messages.js';
import { runJob } from './run-job.js';

/** The trainer process's side of `fineTune`: takes one job from its parent, and answers with the model. */
export async function serveJob(): Promise<void> {
  const send = (reply: Reply): Promise<unknown> => new Promise((resolve) => process.send!(reply, resolve));
  const stop = new AbortController();
  // A terminal signals both processes, and the parent passes its signal on, so a second one must do no harm.
  for (const event of ['SIGINT', 'SIGTERM', 'disconnect']) process.on(event, () => stop.abort());
  const [{ job, checkpoints }] = (await once(process, 'message')) as [Request];
  try {
    const report = (progress: Reply): void => void send(progress);
    const { directory, heldOut } = await runJob(job, { checkpoints, report, signal: stop.signal });
    await send({ kind: 'done', files: directory.files, heldOut });
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    await send({ kind: 'refused', text: error.message });
  } finally {
    if (process.connected) process.disconnect();
  }
}
