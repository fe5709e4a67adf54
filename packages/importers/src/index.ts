export { checkChoices } from './columns.js';
export type { DateOrder } from './dates.js';
export { contentDigest, recordId, sourceId, stampMessage } from './identity.js';
export { type Imported, type ImportOptions, importRecords } from './import.js';
export { withLateAttemptsLast } from './late-attempts.js';
export { MAX_TEXT_LENGTH } from './limits.js';
export { parseMessage, type RawRecord, SHAPES } from './records.js';
export { type FailedRow, openTable, type ReadOptions, type Row } from './table.js';
export { readLabel, readRating, readText } from './values.js';
