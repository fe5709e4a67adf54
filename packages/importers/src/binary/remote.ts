import { type ChildProcess, fork } from 'node:child_process';
import { bundledPath, UserError } from '@coursepulse/core';
import { inMegabytes, MAX_DECODER_BYTES } from '../limits.js';
import type { Answer, BinaryFormat, Calls } from './decoder.js';

/**
 * A decoder in a process of its own. A damaged file can send either library into an endless loop, and one cell
 * in a sheet's far corner has it fill gigabytes. There that costs the one file, and blocks nobody meanwhile.
 */
export class RemoteDecoder {
  private readonly child: ChildProcess;
  private waiting?: (answer: Answer) => void;
  private ended?: Answer;

  constructor(
    file: number,
    private readonly format: BinaryFormat,
    private readonly path: string,
  ) {
    this.child = fork(bundledPath('dist', 'decoder-process.js'), {
      execArgv: [`--max-old-space-size=${MAX_DECODER_BYTES / 2 ** 20}`],
      stdio: ['ignore', 'ignore', 'ignore', file, 'ipc'],
    });
    const end = (refusal: string): void => this.waiting?.((this.ended = { refusal }));
    const tooLarge = `needs more than the limit of ${inMegabytes(MAX_DECODER_BYTES)} of memory, or is damaged. Save its table as CSV.`;
    this.child
      .on('message', (answer: Answer) => this.waiting?.(answer))
      .on('error', ({ message }) => end(`could not be decoded: ${message}.`))
      .on('exit', (_code, signal) => end(signal ? tooLarge : ''));
    // Only a call that waits, by its timer, keeps this process alive.
    this.child.unref();
    this.child.channel?.unref();
  }

  /** Gives up if no answer comes within `seconds`. */
  async call<Name extends keyof Calls>(
    name: Name,
    argument: Parameters<Calls[Name]>[0],
    seconds: number,
  ): Promise<ReturnType<Calls[Name]>> {
    let timer: NodeJS.Timeout | undefined;
    const answer =
      this.ended ??
      (await new Promise<Answer>((resolve) => {
        this.waiting = resolve;
        const refusal = `gave no rows in ${Math.round(seconds)} seconds, and may be damaged.`;
        timer = setTimeout(() => resolve({ refusal }), Math.min(seconds, 3_600) * 1000);
        this.child.send([name, argument]);
      }));
    clearTimeout(timer);
    if ('result' in answer) return answer.result as ReturnType<Calls[Name]>;
    const damaged = `begins as ${this.format} does, but is damaged, cut short or of another kind.`;
    throw new UserError(`${this.path} ${answer.refusal || damaged}`);
  }

  close(): void {
    this.child.kill('SIGKILL');
  }
}
