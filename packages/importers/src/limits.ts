/** Together these keep a record, and its labelled form, under Kafka's default limit of 1 MB a message. */
export const MAX_RECORD_LENGTH = 262_144;
export const MAX_TEXT_LENGTH = 50_000;
export const MAX_LABEL_LENGTH = 512;
export const MAX_LIST_LENGTH = 64;

/** The header may stand this far down, below titles and empty rows. */
export const HEADER_SEARCH_LINES = 20;
/** The rows that are looked at to find the separator, and to advise on columns. */
export const SAMPLE_ROWS = 200;

const MB = 2 ** 20;
/** One JSON value may be a page of several hundred events, with all that they refer to. */
export const MAX_JSON_BYTES = 16 * MB;
export const MAX_PAGE_RECORDS = 200_000;
export const MAX_JSON_DEPTH = 100;
/** A workbook, and one row group of a Parquet file, is held in memory whole. Both sizes are unpacked. */
export const MAX_WORKBOOK_BYTES = 64 * MB;
export const MAX_ROW_GROUP_BYTES = 256 * MB;
export const MAX_ROW_GROUP_VALUES = 50_000_000;
export const MAX_DECODER_BYTES = 1024 * MB;

export const RECORD_TOO_LONG = `the record is longer than the limit of ${MAX_RECORD_LENGTH} characters`;

export function inMegabytes(bytes: number): string {
  return `${bytes / MB} MB`;
}
