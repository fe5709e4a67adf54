/** A mistake that the user can mend. Its message says how, and is shown without a stack. */
export class UserError extends Error {}

/** One record is at fault and becomes a dead letter. The message must never quote the record. */
export class BadRecord extends Error {}

/** A service cannot be reached just now. The work is tried again and never becomes a dead letter. */
export class Unavailable extends Error {}

/** Prints why a process is ending. Only an unexpected error gets its stack. */
export function reportFailure(error: unknown): void {
  const expected = error instanceof UserError || error instanceof Unavailable;
  const detail = error instanceof Error ? (expected ? error.message : error.stack) : String(error);
  process.stderr.write(`coursepulse: ${detail}\n`);
}
