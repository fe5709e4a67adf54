import { note, plural } from './output.js';

/** Counts, by cause, the rows of a file that a command could not use. */
export class LeftOut {
  private readonly causes = new Map<string, { count: number; line: number }>();

  add(line: number, cause: string): void {
    const known = this.causes.get(cause) ?? { count: 0, line };
    known.count++;
    this.causes.set(cause, known);
  }

  report(): void {
    for (const [cause, { count, line }] of [...this.causes].slice(0, 20)) {
      note(`Could not use ${plural(count, 'row')}, first at line ${line}: ${cause}.`);
    }
  }
}
