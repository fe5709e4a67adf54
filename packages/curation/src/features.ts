import { viewOf } from '@coursepulse/sentiment/view';
import type { SparseRow } from '@coursepulse/training';

const MAX_TERMS = 22_000;
const SIGNALS = 5;
const STEM = 5;
const SENTENCE_END = /^[.?!]$/;

/** A post before a vocabulary is applied. Terms are hashes, so a model holds none of its training text. */
export interface Terms {
  counts: Map<number, number>;
  signals: number[];
}

export interface Vocabulary {
  terms: Int32Array;
  /** Inverse document frequencies, in tenths. */
  idf: Uint8Array;
}

/** 32-bit FNV-1a. */
function hashOf(term: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < term.length; at++) hash = Math.imul(hash ^ term.charCodeAt(at), 0x01000193);
  return hash;
}

function count(counts: Map<number, number>, term: number): void {
  counts.set(term, (counts.get(term) ?? 0) + 1);
}

/** Words, their stems and pairs, and how the post and each sentence open and close. Saved models depend on every detail. */
export function termsOf(text: string): Terms {
  const { tokens } = viewOf(text);
  const counts = new Map<number, number>();
  const add = (term: string): void => count(counts, hashOf(term));
  let opening = 0;
  tokens.forEach((token, i) => {
    add(token);
    if (token.length >= STEM) add(`${token.slice(0, STEM)}-`);
    if (i > 0) add(`${tokens[i - 1]!} ${token}`);
    if (i < 3) add(`^${token}`);
    if (i >= tokens.length - 2) add(`$${token}`);
    if (SENTENCE_END.test(token)) {
      add(`${tokens[opening]!}…${token}`);
      opening = i + 1;
    }
  });
  add(`#${Math.floor(Math.log2(tokens.length + 1))}`);

  const asked = tokens.filter((token) => token === '?').length;
  const marks = [asked > 0, tokens.at(-1) === '?', tokens.includes('!')].map((found) => 0.3 * Number(found));
  return { counts, signals: [...marks, 0.1 * Math.log1p(asked), 0.1 * Math.log((tokens.length + 1) / 50)] };
}

/** The commonest terms that two or more posts hold. */
export function fitVocabulary(posts: readonly Terms[]): Vocabulary {
  const documents = new Map<number, number>();
  for (const { counts } of posts) for (const term of counts.keys()) count(documents, term);
  const kept = [...documents]
    .filter(([, holders]) => holders > 1)
    .sort(([a, first], [b, second]) => second - first || a - b)
    .slice(0, MAX_TERMS);
  return {
    terms: Int32Array.from(kept, ([term]) => term),
    idf: Uint8Array.from(kept, ([, holders]) =>
      Math.round(10 + 10 * Math.log((1 + posts.length) / (1 + holders))),
    ),
  };
}

/** The signals, then TF-IDF at unit length. */
export class Features {
  readonly size: number;
  private readonly ids: Map<number, number>;

  constructor(private readonly vocabulary: Vocabulary) {
    this.ids = new Map(Array.from(vocabulary.terms, (term, id) => [term, id]));
    this.size = SIGNALS + vocabulary.terms.length;
  }

  rowOf({ counts, signals }: Terms): SparseRow {
    const [indices, values] = [[...signals.keys()], [...signals]];
    let squares = 0;
    for (const [term, times] of counts) {
      const id = this.ids.get(term);
      if (id === undefined) continue;
      const weight = (1 + Math.log(times)) * this.vocabulary.idf[id]!;
      indices.push(SIGNALS + id);
      values.push(weight);
      squares += weight * weight;
    }
    for (let i = SIGNALS; i < values.length; i++) values[i]! /= Math.sqrt(squares);
    return { indices: new Int32Array(indices), values: new Float32Array(values) };
  }
}
