export { BadRecord, describeFailure, Unavailable, Unfit, UserError, reportFailure } from './errors.js';
export { groupBy } from './group-by.js';
export { labelLogs, log } from './log.js';
export { bundledPath } from './paths.js';
export { fileOf, readSettings } from './settings.js';
export type { Settings } from './settings-schema.js';
export { shutdownSignal, untilAborted } from './shutdown.js';
export { KeyTable } from './key-table.js';
export type { Query } from './query.js';
