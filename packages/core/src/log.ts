import { destination, type Logger, pino } from 'pino';

let labels: Record<string, string> = {};

/** JSON lines on standard error. Log counts, positions and reasons, never a record's content. */
export const log: Logger = pino(
  { base: { pid: process.pid }, mixin: () => ({ ...labels }), formatters: { level: (level) => ({ level }) } },
  destination({ dest: 2, sync: true }),
);

/** Every later line carries these fields. */
export function labelLogs(fields: Record<string, string>): void {
  labels = fields;
}
