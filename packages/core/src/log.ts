import { destination, type Logger, pino } from 'pino';

/** JSON lines on standard error. Log counts, positions and reasons, never a record's content. */
export const log: Logger = pino(
  { base: { pid: process.pid }, formatters: { level: (level) => ({ level }) } },
  destination({ dest: 2, sync: true }),
);
