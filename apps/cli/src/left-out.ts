import { Causes, type ReadOptions } from '@coursepulse/importers';
import { note, plural } from './output.js';

export function noteCauses(verb: string, causes: Causes): void {
  for (const [cause, { count, firstAt }] of causes)
    note(`${verb} ${plural(count, 'row')}, first at ${firstAt}: ${cause}.`);
}

/** Counts, by cause, the rows of a file that a command could not use. */
export class LeftOut {
  private readonly causes = new Causes();

  constructor(private readonly verb = 'Could not use') {}

  add(line: number, cause: string): void {
    this.causes.add(cause, `line ${line}`);
  }

  report(): void {
    noteCauses(this.verb, this.causes);
  }
}

/** For a command that reads one file: tells how, unless that is obvious, and counts what is skipped. */
export function withNotes<Options extends ReadOptions>(options: Options): [Options, skipped: LeftOut] {
  const skipped = new LeftOut('Skipped');
  const hooks: ReadOptions = {
    onMapping: ({ text, obvious }, path) => (obvious ? undefined : note(`${path}: ${text}`)),
    onSkip: ({ skip }, line) => skipped.add(line, skip),
  };
  return [{ ...options, ...hooks }, skipped];
}
