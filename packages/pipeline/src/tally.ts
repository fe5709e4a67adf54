import type { DeadLetter } from '@coursepulse/events';

/** The reasons kept for a summary. Any others are counted, and can be read in `dead_letters`. */
const MAX_REASONS = 20;

/** What became of the rows of a run. Once it has drained, read = stored + duplicate + rejected + skipped. */
export class Tally {
  read = 0;
  stored = 0;
  duplicate = 0;
  rejected = 0;
  /** Rows that are sound but of no interest. No input format has any yet. */
  readonly skipped = 0;
  /** Of the stored rows, those that replaced or withdrew an earlier revision. */
  edits = 0;
  readonly reasons = new Map<string, { count: number; firstAt: string }>();
  /** Courses whose attempts were traced with no trained model. */
  readonly coldCourses = new Set<string>();

  get settled(): number {
    return this.stored + this.duplicate + this.rejected + this.skipped;
  }

  reject({ reason, position }: DeadLetter): void {
    this.rejected++;
    const known = this.reasons.get(reason);
    if (known) known.count++;
    else if (this.reasons.size < MAX_REASONS) this.reasons.set(reason, { count: 1, firstAt: position });
  }
}
