import { isUtf8 } from 'node:buffer';
import { BadRecord } from '@coursepulse/core';
import { parseJson } from '@coursepulse/events';
import { type JsonPiece, JsonSplitter } from './json-splitter.js';
import type { Job } from './layout.js';
import { MAX_RECORD_LENGTH, RECORD_TOO_LONG } from './limits.js';
import { NOT_UTF8 } from './lines.js';
import { objectReader } from './objects.js';
import { collector, type Reading, type Row, type Table } from './rows.js';

/** A comment in a log, or the fence around JSON that was copied from a page. */
const REMARK = /^(?:#|\/\/|```)/;
const LINE_AFTER_LINE = /\}[ \t]*[\r\n]+\{[^\r\n]*\}[ \t]*(?:[\r\n]|$)/;
const MOST_MAPPINGS = 5;

export function isJson(start: string, path: string): boolean {
  if (/\.(?:jsonl|ndjson)(?:\.gz)?$/i.test(path) && !start.includes('\0')) return true;
  const lines = start.split(/[\r\n]+/).map((line) => line.trim());
  const [first = '', second = ''] = lines.filter((line) => line && !REMARK.test(line));
  // A log may have been cut in the middle of a line.
  const isCutLog = first.endsWith('}') && second.startsWith('{"');
  return isCutLog || /^(?:\{|\[\s*[{\]])/.test(first + second);
}

/** Opens JSON in any arrangement, given as UTF-8. `start` is its beginning. */
export function openJson(start: string, bytes: AsyncIterable<Buffer>, { path, shape, options }: Job): Table {
  const told = new Set<string>();
  const read = objectReader(shape, options, (mapping) => {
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
      const text = piece.bytes.toString().trim();
      if (REMARK.test(text) || !(text || piece.fault)) continue;
      const readings = readingsOf(piece, text);
      // Each record of a page stands for itself, or the page would be counted and digested once for each.
      if (readings.length === 1) collect(rows, readings, piece.line, text);
      else {
        for (const [i, reading] of readings.entries())
          collect(rows, [reading], piece.line, JSON.stringify([i, reading]));
      }
    }
    return rows;
  }
  async function* blocks(): AsyncGenerator<Row[]> {
    const splitter = new JsonSplitter(LINE_AFTER_LINE.test(start));
    for await (const chunk of bytes) yield rowsOf(splitter.read(chunk));
    yield rowsOf(splitter.end());
  }
  return { blocks: blocks() };
}
