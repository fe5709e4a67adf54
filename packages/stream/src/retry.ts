import pRetry from 'p-retry';
import { log, Unavailable } from '@coursepulse/core';
import type { Observer } from './contract.js';

/** Past this the process gives up and exits, having committed nothing, for its supervisor to restart. */
const PATIENCE_MS = 5 * 60_000;

/** Repeats `work`, with backoff, for as long as it throws `Unavailable`. After `signal` aborts, one more try is the last. */
export function whenAvailable<T>(
  work: () => Promise<T>,
  signal: AbortSignal,
  observer?: Observer,
): Promise<T> {
  return pRetry(work, {
    retries: Infinity,
    maxRetryTime: PATIENCE_MS,
    minTimeout: 200,
    maxTimeout: 5_000,
    randomize: true,
    shouldRetry: ({ error, attemptNumber }) => {
      if (!(error instanceof Unavailable) || signal.aborted) return false;
      log.warn({ attempt: attemptNumber }, `${error.message} Trying again.`);
      observer?.retrying();
      return true;
    },
  });
}
