import Papa from 'papaparse';
import { UserError } from '@coursepulse/core';
import { type ColumnChoices, type Columns, matchColumns, plainName, type Shape } from './columns.js';

export interface Header {
  delimiter: string;
  names: string[];
  columns: Columns;
  /** Lines up to and including the header. Those above it are titles or blank. */
  lineCount: number;
}

const DELIMITERS = [',', ';', '\t', '|'];
export const HEADER_SEARCH_LINES = 20;

function cellsOf(line: string, delimiter: string): string[] {
  return Papa.parse<string[]>(line, { delimiter, newline: '\n' }).data[0] ?? [];
}

/** The header is the first line that, cut at some separator, names the required columns. */
export function findHeader(
  path: string,
  lines: readonly string[],
  shape: Shape,
  choices: ColumnChoices,
): Header {
  const tried = lines.flatMap((line, index) =>
    DELIMITERS.map((delimiter) => ({
      delimiter,
      names: cellsOf(line, delimiter),
      lineCount: index + 1,
    })).sort((a, b) => b.names.length - a.names.length),
  );
  for (const candidate of tried) {
    const columns = matchColumns(candidate.names, shape, choices);
    if (typeof columns === 'string') continue;
    // With one column nothing is a separator, so a comma in the text needs no quotes.
    return { ...candidate, columns, delimiter: candidate.names.length > 1 ? candidate.delimiter : '\0' };
  }

  const start = lines.join('\n');
  if (/^(?:PK\p{Cc}|PAR1|\s*\[\s*\{)/u.test(start)) {
    throw new UserError(
      `${path} is a workbook, a Parquet file or a JSON array. Save it as CSV or JSON Lines.`,
    );
  }
  if (start.includes('\0'))
    throw new UserError(`${path} is not UTF-8 text. If it is UTF-16, pass --encoding utf-16.`);

  const likeliest =
    tried.find(({ names }) => names.filter(plainName).length > 1) ??
    tried.find(({ names }) => names.some(plainName));
  if (!likeliest) throw new UserError(`${path} is empty.`);
  const shown = likeliest.names.slice(0, 30).map((name) => JSON.stringify(name.slice(0, 40)));
  throw new UserError(
    `In ${path}, ${matchColumns(likeliest.names, shape, choices) as string}. Line ${likeliest.lineCount} has ${shown.join(', ')}. ` +
      'Name the column to use with --map FIELD=COLUMN.',
  );
}
