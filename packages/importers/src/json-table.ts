import { isUtf8 } from 'node:buffer';
import { BadRecord } from '@coursepulse/core';
import { parseJson } from '@coursepulse/events';
import { locateColumns } from './columns.js';
import { type JsonPiece, JsonSplitter } from './json-splitter.js';
import type { Job } from './layout.js';
import { MAX_RECORD_LENGTH, RECORD_TOO_LONG } from './limits.js';
import { NOT_UTF8 } from './lines.js';
import { objectReader } from './objects.js';
import { collector, type Reading, type Row, type Table } from './rows.js';

/** A comment in a log, or the fence around JSON that was copied from a page. */
const REMARK = /^(?:#|\/\/|```)/;
const JSON_LINES_NAME = /\.(?:jsonl|ndjson)(?:\.gz)?$/i;
/** What a logger writes before each event, as in Open edX's tracking log under Tutor. */
const LOG_PREFIX = /^\d{4}-\d\d-\d\d[ T][^{]{1,300} - (?=\{")/;
const MOST_MAPPINGS = 5;

function linesOf(start: string): string[] {
  return start
    .split(/[\r\n]+/)
    .map((line) => line.trim().replace(LOG_PREFIX, ''))
    .filter((line) => line && !REMARK.test(line));
}

/** Two lines in a row that each hold an object are JSON Lines. In a list there would be a comma between them. */
function isJsonLines(start: string, path: string): boolean {
  const lines = linesOf(start);

  const isObject = (line = ''): boolean => line.startsWith('{') && line.endsWith('}');
  if (lines.some((line, i) => isObject(line) && isObject(lines[i + 1]))) return true;
  if (LOG_PREFIX.test(start)) return true;
  return JSON_LINES_NAME.test(path) && !/^(?:\[|\{$)/.test(lines[0] ?? '');
}

export function isJson(start: string, path: string): boolean {
  if (JSON_LINES_NAME.test(path) && !start.includes('\0')) return true;
  const [first = '', second = ''] = linesOf(start);
  // A log may have been cut in the middle of a line.
  const isCutLog = first.endsWith('}') && second.startsWith('{"');
  return isCutLog || /^(?:\{|\[\s*[{\]])/.test(first + second);
}

/** Whether the keys at the start of a file name the required fields, but not by the fields' own names. */
function hasCommonNames(start: string, { shape, options }: Job): boolean {
  const keys = [...new Set([...start.matchAll(/"([^"\\\n]{1,60})"\s*:/g)].map(([, key]) => key!))];
  const lacks = (exact: boolean): boolean => locateColumns(keys, shape, options, exact).missing !== undefined;
  return lacks(true) && !lacks(false);
}

/** Opens JSON in any arrangement, given as UTF-8. `start` is its beginning. */
export function openJson(start: string, bytes: AsyncIterable<Buffer>, { path, shape, options }: Job): Table {
  const told = new Set<string>();
  const choices = { ...options, commonNames: hasCommonNames(start, { path, shape, options }) };
  const read = objectReader(shape, choices, (mapping) => {
    if (told.has(mapping.text) || told.size === MOST_MAPPINGS) return;
    told.add(mapping.text);
    options.onMapping?.(mapping, path);
  });
  const collect = collector(path, options);

  function readingsOf({ bytes: piece, fault }: JsonPiece, text: string): Reading[] {
    try {
      if (fault ?? !isUtf8(piece)) throw new BadRecord(fault ?? NOT_UTF8);
      return read(parseJson(text), text.length >= MAX_RECORD_LENGTH ? RECORD_TOO_LONG : undefined);
    } catch (error) {
      if (error instanceof BadRecord) return [{ fault: error.message }];
      throw error;
    }
  }
  function rowsOf(pieces: JsonPiece[]): Row[] {
    const rows: Row[] = [];
    for (const piece of pieces) {
      const text = piece.bytes.toString().trim().replace(LOG_PREFIX, '');
      if (REMARK.test(text) || !(text || piece.fault)) continue;
      collect(rows, readingsOf(piece, text), piece.line, text);
    }
    return rows;
  }
  async function* blocks(): AsyncGenerator<Row[]> {
    const splitter = new JsonSplitter(isJsonLines(start, path));
    for await (const chunk of bytes) yield rowsOf(splitter.read(chunk));
    yield rowsOf(splitter.end());
  }
  return { blocks: blocks() };
}
