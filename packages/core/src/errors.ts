/** A mistake that the user can mend. Its message says how, and is shown without a stack. */
export class UserError extends Error {}

/** One record is at fault and becomes a dead letter. The message must never quote the record. */
export class BadRecord extends Error {}

/** A service cannot be reached just now. The work is tried again and never becomes a dead letter. */
export class Unavailable extends Error {}

/** A service refused something for what it holds, and would take other records. The message must never quote it. */
export class Unfit extends UserError {}

/** What may be logged of an error. An unexpected one loses its message, which could quote a record or a secret. */
export function describeFailure(error: unknown): { message: string; stack?: string[] } {
  if (!(error instanceof Error)) return { message: `An unexpected ${typeof error} was thrown.` };
  const { name, message, stack = '', code } = error as NodeJS.ErrnoException;
  if ([UserError, BadRecord, Unavailable].some((kind) => error instanceof kind)) return { message };
  const start = stack.indexOf(message);
  const lines = start < 0 ? [] : stack.slice(start + message.length).split('\n');
  return {
    message: `An unexpected ${name}${/^[A-Z_]+$/.test(code ?? '') ? ` (${code})` : ''} was thrown.`,
    stack: lines.filter((line) => line.startsWith('    at ')).map((line) => line.trim()),
  };
}

/** Prints why a process is ending. Only an unexpected error gets its stack. */
export function reportFailure(error: unknown): void {
  const expected = error instanceof UserError || error instanceof Unavailable;
  const detail = error instanceof Error ? (expected ? error.message : error.stack) : String(error);
  process.stderr.write(`coursepulse: ${detail}\n`);
}
