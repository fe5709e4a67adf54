import type { DeadLetter, Kind } from '@coursepulse/events';
import { Causes, type Skip } from '@coursepulse/importers';
import { originOf } from './files.js';

/** What became of the rows of a run. Once it has drained, read = stored + duplicate + rejected + skipped. */
export class Tally {
  read = 0;
  stored = 0;
  duplicate = 0;
  rejected = 0;
  /** Rows and events that are sound but of no interest. */
  skipped = 0;
  /** Of the stored rows, those that replaced or withdrew an earlier revision. */
  edits = 0;
  /** Why rows were rejected. */
  readonly reasons = new Causes();
  readonly skipReasons = new Causes();
  /** The kinds of input that skipped events would have been of use as. */
  readonly otherKinds = new Set<Kind>();
  /** Courses whose attempts were traced with no trained model. */
  readonly coldCourses = new Set<string>();

  get settled(): number {
    return this.stored + this.duplicate + this.rejected + this.skipped;
  }

  reject({ reason, position }: DeadLetter): void {
    this.rejected++;
    this.reasons.add(reason, position);
  }

  forgotten(position: string): void {
    this.skipped++;
    this.skipReasons.add('the person has been forgotten', position);
  }

  /** For `openFiles`, as its `onSkip`. A skipped row is in no batch, so this also counts it as read. */
  readonly skip = ({ skip, belongsTo }: Skip, line: number, path: string): void => {
    this.read++;
    this.skipped++;
    this.skipReasons.add(skip, originOf(path, line));
    if (belongsTo) this.otherKinds.add(belongsTo);
  };
}
