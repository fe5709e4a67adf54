import { describeFailure, log, shutdownSignal } from '@coursepulse/core';

/** Less than the 30 seconds after which Kubernetes kills, so that the log says what happened. */
const DRAIN_SECONDS = 25;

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

/** Aborts on SIGTERM or SIGINT. A drain that hangs is cut short, which only repeats a batch. */
export function drainSignal(): AbortSignal {
  const signal = shutdownSignal();
  signal.addEventListener('abort', () => {
    log.info('Draining.');
    setTimeout(() => {
      log.fatal(
        `The drain took more than ${DRAIN_SECONDS} seconds. What is not committed will be done again.`,
      );
      process.exit(1);
    }, DRAIN_SECONDS * 1000).unref();
  });
  return signal;
}
