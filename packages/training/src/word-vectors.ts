import { createReadStream } from 'node:fs';
import { pipeline, type Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { UserError } from '@coursepulse/core';

/** Such files list the commonest words first, and the rest would only make the model large. */
const MAX_WORDS = 100_000;
const MAX_ENTRY_BYTES = 1 << 20;
const [NEWLINE, SPACE] = [0x0a, 0x20];

type Entry = [word: string, vector: Float32Array];

async function* entries(path: string): AsyncGenerator<Entry> {
  const file = createReadStream(path);
  const stream: Readable = path.endsWith('.gz') ? pipeline(file, createGunzip(), () => undefined) : file;
  const binary = /\.bin(?:\.gz)?$/.test(path);
  let pending = Buffer.alloc(0);
  let size: number | undefined;

  /** Takes the next line, or in the binary format the next word and its floats. */
  function take(atEnd: boolean): Entry | 'header' | undefined {
    if (binary && size) {
      const space = pending.indexOf(SPACE);
      const end = space + 1 + 4 * size;
      if (space < 0 || end > pending.length) return undefined;
      const vector = new Float32Array(new Uint8Array(pending.subarray(space + 1, end)).buffer);
      const word = pending.toString('utf8', 0, space).trim();
      pending = pending.subarray(end);
      return [word, vector];
    }
    const end = pending.indexOf(NEWLINE) + 1 || (atEnd ? pending.length : 0);
    if (end === 0) return undefined;
    const [word = '', ...numbers] = pending
      .toString('utf8', 0, end)
      .trim()
      .split(/[ \t]+/);
    pending = pending.subarray(end);
    if (size === undefined && numbers.length === 1 && /^\d+$/.test(word)) size = Number(numbers[0]);
    else if (word) return [word, Float32Array.from(numbers, Number)];
    return 'header';
  }

  function* drain(atEnd: boolean): Generator<Entry> {
    for (let entry; (entry = take(atEnd));) if (entry !== 'header') yield entry;
    if (pending.length > MAX_ENTRY_BYTES) throw new Error('an entry is longer than 1 MB');
    if (atEnd && pending.toString().trim()) throw new Error('it is cut short');
  }

  for await (const chunk of stream) {
    pending = Buffer.concat([pending, chunk as Buffer]);
    yield* drain(false);
  }
  yield* drain(true);
}

/** Reads word2vec's text or binary (`.bin`) format, or GloVe's. Words are lower-cased, and the first spelling wins. */
export async function readWordVectors(path: string): Promise<Map<string, Float32Array>> {
  const vectors = new Map<string, Float32Array>();
  let [size, count] = [0, 0];
  try {
    for await (const [word, vector] of entries(path)) {
      size ||= vector.length;
      count++;
      if (size === 0 || vector.length !== size || !vector.every(Number.isFinite)) {
        throw new Error(`entry ${count} is not a word and ${size || 'its'} numbers`);
      }
      if (!vectors.has(word.toLowerCase())) vectors.set(word.toLowerCase(), vector);
      if (vectors.size === MAX_WORDS) break;
    }
    if (count === 0) throw new Error('it is empty');
  } catch (error) {
    throw new UserError(`Cannot read word vectors from ${path}: ${(error as Error).message}.`);
  }
  return vectors;
}
