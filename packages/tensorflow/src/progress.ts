import progress from 'cli-progress';
import type { Progress } from './messages.js';

/** Shows training on standard error: a bar on a terminal, and a line every half minute elsewhere. */
export class ProgressDisplay {
  private readonly bar = new progress.SingleBar(
    {
      format: `${process.stderr.isTTY ? '{bar} ' : ''}Step {value} of {total}, loss {loss}, {eta_formatted} left`,
      clearOnComplete: true,
      linewrap: true,
      etaBuffer: 100,
      noTTYOutput: true,
      notTTYSchedule: 30_000,
    },
    progress.Presets.shades_classic,
  );
  private steps = 0;
  private running = false;

  show(event: Progress): void {
    if (event.kind === 'note') this.print(event.text);
    else if (event.kind === 'start') {
      this.steps = event.steps;
      if (event.step > 0) this.print(`Resuming at step ${event.step} of ${event.steps}.`);
    } else if (event.kind === 'step') {
      const payload = { loss: event.loss.toFixed(3) };
      if (this.running) this.bar.update(event.step, payload);
      else this.bar.start(this.steps, event.step, payload);
      this.running = true;
    } else {
      const { epoch, epochs, loss, score, megabytes, tensors } = event;
      const quality = `loss ${loss.toFixed(3)}${score === null ? '' : `, held-out ${score.name} ${score.value.toFixed(3)}`}`;
      this.print(`Epoch ${epoch} of ${epochs}: ${quality}; ${megabytes} MB in use, ${tensors} tensors.`);
    }
  }

  stop(): void {
    this.bar.stop();
  }

  private print(line: string): void {
    process.stderr.write(`${process.stderr.isTTY ? '\r\x1b[K' : ''}${line}\n`);
  }
}
