import { setTimeout } from 'node:timers/promises';
import { UserError } from '@coursepulse/core';

export type Status = 'ok' | 'warn' | 'fail' | 'skip';

/** A warning or a failure says what to do about it. No detail may hold a secret. */
export interface Verdict {
  status: Status;
  detail: string;
}

export interface Finding extends Verdict {
  check: string;
}

export const ok = (detail: string): Verdict => ({ status: 'ok', detail });
export const warn = (detail: string): Verdict => ({ status: 'warn', detail });
export const fail = (detail: string): Verdict => ({ status: 'fail', detail });
export const skip = (detail: string): Verdict => ({ status: 'skip', detail });

export interface Check {
  name: string;
  /** What to do about an outage, or an error that does not say so itself. */
  fix: string;
  /** Whether even a `UserError` needs the fix added. */
  alwaysAdvise?: boolean;
  /** The default suits work on this machine. */
  timeoutMs?: number;
}

/** Runs one check. Whatever it throws, and taking too long, are failures. */
export async function examine(
  { name: check, fix, alwaysAdvise, timeoutMs = 120_000 }: Check,
  work: () => Verdict | Promise<Verdict>,
): Promise<Finding> {
  const late = setTimeout(timeoutMs, fail(`No answer in ${timeoutMs / 1000} s. ${fix}`), { ref: false });
  try {
    return { check, ...(await Promise.race([work(), late])) };
  } catch (error) {
    const { message } = error as Error;
    if (error instanceof UserError && !alwaysAdvise) return { check, ...fail(message) };
    return { check, ...fail(`${message.split('\n')[0]!.replace(/\.$/, '')}. ${fix}`) };
  }
}
