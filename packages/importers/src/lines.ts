import { isUtf8 } from 'node:buffer';
import { createReadStream } from 'node:fs';
import { pipeline, type Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import iconv from 'iconv-lite';
import { UserError } from '@coursepulse/core';
import { MAX_RECORD_LENGTH } from './limits.js';

/** Lone surrogates, which no valid input decodes to, mark the lines that could not be read as they are. */
const UNDECODABLE = '\uDC00';
const TOO_LONG = '\uDC01';
const LINE_FEED = 10;

const RECORD_TOO_LONG = `the record is longer than the limit of ${MAX_RECORD_LENGTH} characters`;

/** Why a record's text cannot be trusted, if `readLines` marked it or it is past the limit. */
export function faultIn(record: string): string | undefined {
  if (record.length > MAX_RECORD_LENGTH) return RECORD_TOO_LONG;
  if (record.isWellFormed()) return undefined;
  if (record.includes(`${TOO_LONG}\n`)) return RECORD_TOO_LONG;
  return 'not valid UTF-8; save the file as UTF-8, or name its encoding, as in --encoding windows-1252';
}

export function withoutMarks(record: string): string {
  return record.replace(/\p{Surrogate}/gu, '').trimEnd();
}

/** The file's bytes as UTF-8, unzipped if need be. */
async function* utf8Bytes(
  path: string,
  encoding: string | undefined,
  onBytes: (count: number) => void,
): AsyncGenerator<Buffer> {
  const file: Readable = path === '-' ? process.stdin : createReadStream(path);
  file.on('data', (chunk: Buffer) => onBytes(chunk.length)).pause();
  // A failure reaches the loop below through the last stream.
  const source = /\.gz$/i.test(path) ? pipeline(file, createGunzip(), () => undefined) : file;

  let decoder: ReturnType<typeof iconv.getDecoder> | null | undefined;
  for await (const chunk of source as AsyncIterable<Buffer>) {
    if (decoder === undefined) {
      const name = /^(?:fffe|feff)/.test(chunk.toString('hex', 0, 2)) ? 'utf-16' : encoding;
      decoder = name ? iconv.getDecoder(name) : null;
    }
    yield decoder ? Buffer.from(decoder.write(chunk)) : chunk;
  }
  yield Buffer.from(decoder?.end() ?? '');
}

function decode(lines: Buffer): string {
  if (isUtf8(lines)) return lines.toString();
  const decodeLine = (line: string): string => {
    const bytes = Buffer.from(line, 'latin1');
    return bytes.toString() + (isUtf8(bytes) ? '' : UNDECODABLE);
  };
  return lines.toString('latin1').replace(/[^\r\n]+/g, decodeLine);
}

/** A file or standard input (`-`) as blocks of whole lines, each ending in a line feed alone. */
export async function* readLines(
  path: string,
  encoding: string | undefined,
  onBytes: (count: number) => void,
): AsyncGenerator<string> {
  if (encoding && !iconv.encodingExists(encoding))
    throw new UserError(`--encoding ${String(encoding)} is not a known encoding.`);
  const text = (bytes: Buffer): string =>
    decode(bytes)
      .replace(/\r\n?/g, '\n')
      .replace(/^\uFEFF/, '');
  let partial: Buffer = Buffer.alloc(0);
  let skipping = false;
  try {
    for await (const chunk of utf8Bytes(path, encoding, onBytes)) {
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
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    throw new UserError(`Cannot read ${path}: ${code === 'ENOENT' ? 'no such file' : message}.`);
  }
  if (partial.length > 0) yield text(partial).replace(/\n?$/, '\n');
}
