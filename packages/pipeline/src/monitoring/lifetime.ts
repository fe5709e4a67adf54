import { describeFailure, log, shutdownSignal } from '@coursepulse/core';

/** Time enough to close what a start-up has opened, unless it hangs on a service. */
const START_UP_GRACE_MS = 10_000;

export function logFatal(error: unknown): void {
  const { message, stack } = describeFailure(error);
  log.fatal({ stack }, message);
  process.exitCode = 1;
}

/** Has what Node would print by itself logged as JSON. */
export function logProcessEvents(): void {
  process.removeAllListeners('warning').on('warning', ({ name, message }) => log.warn(`${name}: ${message}`));
  process.on('uncaughtException', (error) => {
    logFatal(error);
    process.exit();
  });
}

/** Aborts on SIGTERM or SIGINT. A worker that has not `started` has nothing in hand, and waits for no service. */
export function drainSignal(started: () => boolean): AbortSignal {
  const signal = shutdownSignal();
  signal.addEventListener('abort', () => {
    log.info('Draining.');
    if (started()) return;
    setTimeout(() => {
      log.info('Stopped.');
      process.exit();
    }, START_UP_GRACE_MS).unref();
  });
  return signal;
}
