import Papa from 'papaparse';
import { UserError } from '@coursepulse/core';
import { exactColumns, locateColumns } from './columns.js';
import { countLines } from './csv.js';
import { commonHeader, isBelowHeader } from './header.js';
import { type Job, type Layout, plainLayout } from './layout.js';
import { HEADER_SEARCH_LINES, SAMPLE_ROWS } from './limits.js';

export interface CsvHeader {
  layout: Layout;
  delimiter: string;
  /** Lines up to and including the header. Those above it are titles or blank. */
  lineCount: number;
}

interface Cut {
  delimiter: string;
  rows: string[][];
  /** Where in the text each row ends. */
  ends: number[];
}

const DELIMITERS = [',', ';', '\t', '|'];
/** A quote opens a field only right after its separator, so a space that always follows is part of that. */
const SPACED = [', ', '; '];
/** With one column nothing is a separator, so a comma in the text needs no quotes. */
const NO_DELIMITER = '\0';

function cut(text: string, delimiter: string): Cut {
  const result: Cut = { delimiter, rows: [], ends: [] };
  Papa.parse<string[]>(text, {
    delimiter,
    newline: '\n',
    fastMode: false,
    step: ({ data, meta }, parser) => {
      result.ends.push(meta.cursor);
      if (result.rows.push(data) === SAMPLE_ROWS) parser.abort();
    },
  });
  return result;
}

/** The first line that, cut at some separator, names the required columns exactly. */
function exactCsvHeader(start: string, job: Job): CsvHeader | undefined {
  const lines = start.split('\n', HEADER_SEARCH_LINES);
  const cellsOf = (line: string, delimiter: string): string[] => cut(line, delimiter).rows[0] ?? [];
  for (const [index, line] of lines.entries()) {
    const cuts = DELIMITERS.map((delimiter) => ({ delimiter, names: cellsOf(line, delimiter) }));
    for (const { delimiter, names } of cuts.sort((a, b) => b.names.length - a.names.length)) {
      const columns = exactColumns(names, job.shape, job.options);
      if (!columns) continue;
      const above = lines.slice(0, index).map((each) => cellsOf(each, delimiter));
      if (isBelowHeader(names, above, job)) return undefined;
      const layout = plainLayout(names, columns, job);
      return { layout, delimiter: names.length > 1 ? delimiter : NO_DELIMITER, lineCount: index + 1 };
    }
  }
  return undefined;
}

/** How well a separator explains the text: by the fields that a row then names, and by rows of equal width. */
function merit({ rows }: Cut, { shape }: Job): number {
  const written = rows.filter((cells) => cells.some((cell) => cell.trim()));
  const wide = written.filter(({ length }) => length > 1);
  const named = wide
    .slice(0, HEADER_SEARCH_LINES)
    .map((names) => locateColumns(names, shape, {}, false).fields.length);
  const alike = wide.map(({ length }) => wide.filter((cells) => cells.length === length).length);
  const share = Math.max(0, ...alike) / (written.length || 1);
  const [fields, isFirstWide] = [Math.max(0, ...named), (written[0]?.length ?? 0) > 1];
  // Commas in one column of sentences are no separators: they come and go, and the header has none.
  const isTable = isFirstWide || fields > 1 || (fields > 0 && share > 0.5) || share > 0.8;
  return isTable ? fields + share : 0;
}

export function findCsvHeader(start: string, job: Job): CsvHeader {
  const exact = exactCsvHeader(start, job);
  if (exact) return exact;
  if (/^[^\n]*\0/.test(start))
    throw new UserError(`${job.path} is not UTF-8 text. If it is UTF-16, pass --encoding utf-16.`);

  const { delimiter, rows, ends } = [NO_DELIMITER, ...SPACED, ...DELIMITERS]
    .map((each) => cut(start, each))
    .map((each) => ({ ...each, merit: each.delimiter === NO_DELIMITER ? 0 : merit(each, job) }))
    .reduce((best, next) => (next.merit > best.merit ? next : best));
  const { layout, index } = commonHeader(rows, job);
  return { layout, delimiter, lineCount: countLines(start.slice(0, ends[index])) };
}
