import { createReadStream } from 'node:fs';
import { type FileHandle, open, stat } from 'node:fs/promises';
import { pipeline, Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { UserError } from '@coursepulse/core';
import { openNameless } from './spill.js';

export type Bytes = AsyncGenerator<Buffer>;

export interface Source {
  /** The first few bytes, in hex. They tell the format. */
  magic: string;
  bytes: Bytes;
  zipped: boolean;
  /** Lets go of the file before its end. */
  close: () => void;
}

export function unreadable(path: string, error: unknown): UserError {
  if (error instanceof UserError) return error;
  const { code, message } = error as NodeJS.ErrnoException;
  return new UserError(`Cannot read ${path}: ${code === 'ENOENT' ? 'no such file' : message}.`);
}

/** Looks at the start of a stream, and gives the stream back whole. */
export async function peek(bytes: Bytes, enough: (head: Buffer) => boolean): Promise<[Buffer, Bytes]> {
  let head = Buffer.alloc(0);
  while (!enough(head)) {
    const next = await bytes.next();
    if (next.done) break;
    head = Buffer.concat([head, next.value]);
  }
  async function* whole(): Bytes {
    yield head;
    yield* bytes;
  }
  return [head, whole()];
}

async function* chunksOf(path: string, stream: Readable, onBytes?: (count: number) => void): Bytes {
  try {
    for await (const chunk of stream as AsyncIterable<Buffer>) {
      onBytes?.(chunk.length);
      yield chunk;
    }
  } catch (error) {
    throw unreadable(path, error);
  }
}

/** A file or standard input (`-`), unzipped if it is gzip. */
export async function openBytes(path: string, onBytes?: (count: number) => void): Promise<Source> {
  const file = path === '-' ? process.stdin : createReadStream(path);
  const start = async (stream: Bytes, zipped: boolean): Promise<Source> => {
    const [head, bytes] = await peek(stream, ({ length }) => length >= 4);
    return { magic: head.toString('hex', 0, 4), bytes, zipped, close: () => file.destroy() };
  };
  const source = await start(chunksOf(path, file, onBytes), false);
  if (!source.magic.startsWith('1f8b')) return source;
  // A failure reaches the reader through the last stream.
  const unzipped = pipeline(Readable.from(source.bytes), createGunzip(), () => undefined);
  return start(chunksOf(path, unzipped), true);
}

export async function* asUtf8({ magic, bytes }: Source, encoding: string | undefined): Bytes {
  const name = /^(?:fffe|feff)/.test(magic) ? 'utf-16' : encoding;
  if (!name) {
    yield* bytes;
    return;
  }
  const { default: iconv } = await import('iconv-lite');
  if (encoding && !iconv.encodingExists(encoding))
    throw new UserError(`--encoding ${String(encoding)} is not a known encoding.`);
  const decoder = iconv.getDecoder(name);
  for await (const chunk of bytes) yield Buffer.from(decoder.write(chunk));
  yield Buffer.from(decoder.end() ?? '');
}

/** For a format whose index is at its end. A stream is first copied to a temporary file. */
export async function seekable(path: string, { bytes, zipped, close }: Source): Promise<FileHandle> {
  if (path !== '-' && !zipped && (await stat(path)).isFile()) {
    close();
    return open(path);
  }
  const copy = await openNameless();
  try {
    for await (const chunk of bytes) await copy.appendFile(chunk);
    return copy;
  } catch (error) {
    await copy.close();
    throw error;
  }
}
