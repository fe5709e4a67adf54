import pRetry from 'p-retry';
import { log, Unavailable } from '@coursepulse/core';

/** Past this the process gives up and exits, having committed nothing, for its supervisor to restart. */
const PATIENCE_MS = 5 * 60_000;

/** Repeats `work`, with backoff, for as long as it throws `Unavailable`. */
export function whenAvailable<T>(work: () => Promise<T>, signal: AbortSignal): Promise<T> {
  return pRetry(work, {
    retries: Infinity,
    maxRetryTime: PATIENCE_MS,
    minTimeout: 200,
    maxTimeout: 5_000,
    shouldRetry: ({ error, attemptNumber }) => {
      if (!(error instanceof Unavailable) || signal.aborted) return false;
      log.warn({ attempt: attemptNumber }, `${error.message} Trying again.`);
      return true;
    },
  });
}
