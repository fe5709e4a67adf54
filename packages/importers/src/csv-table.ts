import { findCsvHeader } from './csv-header.js';
import { CsvReader, type CsvRecord, STRAY_QUOTE } from './csv.js';
import { gridTable, isBlank } from './grid.js';
import type { Job } from './layout.js';
import { HEADER_SEARCH_LINES, MAX_RECORD_LENGTH } from './limits.js';
import { readLines } from './lines.js';
import type { Table } from './rows.js';

/** A row with a stray quote is taken to span this many lines at most. */
const MOST_PIECES = 50;

/** Separators at the end of a line come and go as files are saved. Any other difference shifts the columns. */
function fitter(names: string[]): (cells: string[]) => boolean {
  const needed = names.findLastIndex(Boolean) + 1;
  return (cells) =>
    cells.length >= needed && (cells.length <= names.length || cells.slice(names.length).every(isBlank));
}

function hasOddQuotes({ text }: CsvRecord): boolean {
  return text.split('"').length % 2 === 0;
}

/**
 * A row with a stray quote is given up line by line. If the bad lines that follow it close its quote, they are
 * the rest of it, and it is reported once.
 */
async function* withPiecesJoined(blocks: AsyncIterable<CsvRecord[]>): AsyncGenerator<CsvRecord[]> {
  let pieces: CsvRecord[] = [];
  for await (const block of blocks) {
    const records: CsvRecord[] = [];
    for (const record of block) {
      const opens = record.fault === STRAY_QUOTE && !/"\s*$/.test(record.text);
      if (pieces.length > 0 && (opens || !record.fault || pieces.length === MOST_PIECES))
        records.push(...pieces.splice(0));
      if (pieces.length === 0 && !opens) records.push(record);
      else if (pieces.push(record) > 1 && hasOddQuotes(record)) {
        records.push({ ...pieces[0]!, text: pieces.map(({ text }) => text).join('') });
        pieces = [];
      }
    }
    yield records;
  }
  yield pieces;
}

/** Opens delimited text, given as UTF-8. */
export async function openCsv(bytes: AsyncIterable<Buffer>, job: Job): Promise<Table> {
  const lines = readLines(bytes);
  let start = '';
  while (
    start.length < MAX_RECORD_LENGTH &&
    start.split('\n', HEADER_SEARCH_LINES + 1).length <= HEADER_SEARCH_LINES
  ) {
    const next = await lines.next();
    if (next.done) break;
    start += next.value;
  }
  const { layout, delimiter, lineCount } = findCsvHeader(start, job);
  const { names } = layout;
  const fits = fitter(names);
  const reader = new CsvReader(delimiter, fits, lineCount + 1);

  const read = (block?: string): CsvRecord[] =>
    reader.read(block).filter((record) => {
      const { cells, text, fault } = record;
      if (fault) return true;
      if (cells.every(isBlank) && (names.length > 1 || !text.includes('"'))) return false;
      if (fits(cells)) return true;
      // The fence around a table that was copied from a page.
      if (text.trim() === '```') return false;
      record.fault = `the row has ${cells.length} fields, but the header has ${names.length}`;
      return true;
    });
  async function* records(): AsyncGenerator<CsvRecord[]> {
    yield read(start.split('\n').slice(lineCount).join('\n'));
    for await (const block of lines) yield read(block);
    yield read();
  }
  return gridTable(layout, withPiecesJoined(records()), job);
}
