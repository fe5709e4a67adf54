import { isUtf8 } from 'node:buffer';
import { MAX_RECORD_LENGTH, RECORD_TOO_LONG } from './limits.js';

/** Lone surrogates, which no valid input decodes to, mark the lines that could not be read as they are. */
const UNDECODABLE = '\uDC00';
const TOO_LONG = '\uDC01';
const LINE_FEED = 10;

export const NOT_UTF8 =
  'not valid UTF-8; save the file as UTF-8, or name its encoding, as in --encoding windows-1252';

/** Why a record's text cannot be trusted, if `readLines` marked it or it is past the limit. */
export function faultIn(record: string): string | undefined {
  if (record.length > MAX_RECORD_LENGTH) return RECORD_TOO_LONG;
  if (record.isWellFormed()) return undefined;
  if (record.includes(`${TOO_LONG}\n`)) return RECORD_TOO_LONG;
  return NOT_UTF8;
}

export function withoutMarks(record: string): string {
  return record.replace(/\p{Surrogate}/gu, '').trimEnd();
}

function decode(lines: Buffer): string {
  if (isUtf8(lines)) return lines.toString();
  const decodeLine = (line: string): string => {
    const bytes = Buffer.from(line, 'latin1');
    return bytes.toString() + (isUtf8(bytes) ? '' : UNDECODABLE);
  };
  return lines.toString('latin1').replace(/[^\r\n]+/g, decodeLine);
}

/** UTF-8 as blocks of whole lines, each ending in a line feed alone. */
export async function* readLines(chunks: AsyncIterable<Buffer>): AsyncGenerator<string> {
  const text = (bytes: Buffer): string =>
    decode(bytes)
      .replace(/\r\n?/g, '\n')
      .replace(/^\uFEFF/, '');
  let partial: Buffer = Buffer.alloc(0);
  let skipping = false;
  for await (const chunk of chunks) {
    let bytes = Buffer.concat([partial, chunk]);
    if (skipping) {
      if (!bytes.includes(LINE_FEED)) continue;
      bytes = bytes.subarray(bytes.indexOf(LINE_FEED) + 1);
      skipping = false;
    }
    // A carriage return ends a line too, unless it is the last byte and a line feed may follow.
    const end = Math.max(bytes.lastIndexOf(LINE_FEED), bytes.subarray(0, -1).lastIndexOf('\r')) + 1;
    if (end > 0) yield text(bytes.subarray(0, end));
    partial = bytes.subarray(end);
    if (partial.length > 3 * MAX_RECORD_LENGTH) {
      yield `${partial.toString('utf8', 0, 4096)}${TOO_LONG}\n`;
      [partial, skipping] = [Buffer.alloc(0), true];
    }
  }
  if (partial.length > 0) yield text(partial).replace(/\n?$/, '\n');
}
