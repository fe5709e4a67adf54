import { tokenize } from './tokens.js';

/** N-grams are hashed, so a model needs no vocabulary. The lower half holds words, the upper half characters. */
export const FEATURES = 2 ** 18;
const HALF = FEATURES / 2;
const LONGEST_GRAM = 5;
const SPACE = 32;
const FNV_BASIS = 0x811c9dc5 | 0;
/** IDF is stored in a byte, in sixteenths. */
export const IDF_STEPS = 16;

export interface SparseRow {
  indices: Int32Array;
  values: Float32Array;
}

const counts = new Uint32Array(FEATURES);
const seen = new Int32Array(FEATURES);

function fnv(state: number, code: number): number {
  return Math.imul(state ^ code, 0x01000193);
}

function bucket(state: number): number {
  return (state ^ (state >>> 15)) & (HALF - 1);
}

/** Counts of word 1–2-grams and of character 2–5-grams within words. Saved models depend on every detail. */
export function countGrams(text: string): SparseRow {
  let size = 0;
  const add = (index: number): void => {
    if (counts[index]!++ === 0) seen[size++] = index;
  };

  let previous = FNV_BASIS;
  for (const token of tokenize(text)) {
    let word = FNV_BASIS;
    let pair = fnv(previous, SPACE);
    for (let i = 0; i < token.length; i++) {
      word = fnv(word, token.charCodeAt(i));
      pair = fnv(pair, token.charCodeAt(i));
    }
    add(bucket(word));
    add(bucket(pair));
    previous = word;

    // A negated word shares no character grams with the plain one.
    const negated = token.startsWith('~');
    const padded = ` ${negated ? token.slice(1) : token} `;
    for (let from = 0; from < padded.length - 1; from++) {
      let gram = fnv(negated ? ~FNV_BASIS : FNV_BASIS, padded.charCodeAt(from));
      for (let to = from + 1; to < Math.min(from + LONGEST_GRAM, padded.length); to++) {
        gram = fnv(gram, padded.charCodeAt(to));
        add(HALF + bucket(gram));
      }
    }
  }

  const row = { indices: seen.slice(0, size), values: new Float32Array(size) };
  for (let i = 0; i < size; i++) {
    row.values[i] = counts[seen[i]!]!;
    counts[seen[i]!] = 0;
  }
  return row;
}

/** Turns counts into sublinear TF-IDF, in place. Words and characters are each scaled to unit length. */
export function applyIdf(row: SparseRow, idf: Uint8Array): SparseRow {
  const { indices, values } = row;
  let words = 0;
  let characters = 0;
  for (let i = 0; i < indices.length; i++) {
    const value = (values[i] = (values[i] === 1 ? 1 : 1 + Math.log(values[i]!)) * idf[indices[i]!]!);
    if (indices[i]! < HALF) words += value * value;
    else characters += value * value;
  }
  words = Math.sqrt(words) || 1;
  characters = Math.sqrt(characters) || 1;
  for (let i = 0; i < indices.length; i++) values[i]! /= indices[i]! < HALF ? words : characters;
  return row;
}
