import { BadRecord } from '@coursepulse/core';
import { parseJson } from '@coursepulse/events';
import { type ColumnChoices, pickValues, type Shape } from './columns.js';
import { CsvReader, type CsvRecord } from './csv.js';
import { findHeader, type Header, HEADER_SEARCH_LINES } from './header.js';
import { MAX_RECORD_LENGTH } from './limits.js';
import { faultIn, readLines, withoutMarks } from './lines.js';
import { objectReader } from './objects.js';

export interface ReadOptions extends ColumnChoices {
  encoding?: string;
  /** Called with the size of each piece of the file as it is read. */
  onBytes?: (count: number) => void;
}

export interface FailedRow {
  line: number;
  text: string;
  fault: string;
}

export type Row = FailedRow | { line: number; text: string; values: Record<string, unknown> };

export interface Table {
  /** The header's names. JSON Lines have none. */
  names?: string[];
  /** Rows in order, a block at a time. Empty rows and repeats of the header are no rows. */
  blocks: AsyncGenerator<Row[]>;
}

/** Separators at the end of a line come and go as files are saved. Any other difference shifts the columns. */
function fits(names: string[], cells: string[]): boolean {
  return (
    cells.length > names.findLastIndex(Boolean) && cells.slice(names.length).every((cell) => !cell.trim())
  );
}

function csvRow({ names, columns }: Header, { line, text, cells, fault }: CsvRecord): Row[] {
  if (fault) return [{ line, text: withoutMarks(text), fault }];
  const isEmpty = cells.every((cell) => !cell.trim()) && (names.length > 1 || !text.includes('"'));
  const isHeader = names.length > 1 && names.every((name, i) => name === cells[i]?.replace('\uFEFF', ''));
  if (isEmpty || isHeader) return [];
  if (!fits(names, cells)) {
    return [
      {
        line,
        text: text.trimEnd(),
        fault: `the row has ${cells.length} fields, but the header has ${names.length}`,
      },
    ];
  }
  return [{ line, text, values: pickValues(columns, cells) }];
}

async function* csvBlocks(header: Header, first: string, rest: AsyncIterable<string>): AsyncGenerator<Row[]> {
  const reader = new CsvReader(header.delimiter, (cells) => fits(header.names, cells), header.lineCount + 1);
  const rows = (block?: string): Row[] => reader.read(block).flatMap((record) => csvRow(header, record));
  yield rows(first);
  for await (const block of rest) yield rows(block);
  yield rows();
}

async function* jsonBlocks(
  read: ReturnType<typeof objectReader>,
  first: string,
  rest: AsyncIterable<string>,
): AsyncGenerator<Row[]> {
  let line = 0;
  const rows = (block: string): Row[] =>
    block
      .split('\n')
      .slice(0, -1)
      .flatMap((text): Row[] => {
        line++;
        if (!text.trim()) return [];
        try {
          const fault = faultIn(`${text}\n`);
          if (fault) throw new BadRecord(fault);
          return [{ line, text, values: read(parseJson(text)) }];
        } catch (error) {
          if (error instanceof BadRecord) return [{ line, text: withoutMarks(text), fault: error.message }];
          throw error;
        }
      });
  yield rows(first);
  for await (const block of rest) yield rows(block);
}

/** Opens a CSV, TSV or JSON Lines file. Fails at once if it cannot be read or lacks a required column. */
export async function openTable(path: string, shape: Shape, options: ReadOptions = {}): Promise<Table> {
  const blocks = readLines(path, options.encoding, options.onBytes ?? (() => undefined));
  let start = '';
  while (
    start.length < MAX_RECORD_LENGTH &&
    start.split('\n', HEADER_SEARCH_LINES + 1).length <= HEADER_SEARCH_LINES
  ) {
    const next = await blocks.next();
    if (next.done) break;
    start += next.value;
  }

  const isJsonLines = /\.(?:jsonl|ndjson)(?:\.gz)?$/i.test(path) && !start.includes('\0');
  if (isJsonLines || /^\s*\{/.test(start.slice(0, 1000))) {
    return { blocks: jsonBlocks(objectReader(shape.fields, options), start, blocks) };
  }
  const lines = start.split('\n');
  const header = findHeader(path, lines.slice(0, HEADER_SEARCH_LINES), shape, options);
  return { names: header.names, blocks: csvBlocks(header, lines.slice(header.lineCount).join('\n'), blocks) };
}
