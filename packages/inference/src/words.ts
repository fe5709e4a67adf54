import { createRequire } from 'node:module';
import type * as Mnemonist from 'mnemonist';

/** The word2vec models' view of text. */
export interface Words {
  /** Commonest first. A word's id is its place here plus `FIRST_WORD`. */
  vocabulary: string[];
  stopWords: string[];
  /** Read an unknown word as the commonest known word that is one edit away. */
  spelling: boolean;
}

const [UNKNOWN, START, END] = [0, 1, 2];
export const FIRST_WORD = 3;

const WORD = /[\p{L}\p{N}]+(?:'\p{L}+)?|\p{Extended_Pictographic}|[!?]/gu;
/** A shorter word is one edit from too many others, and a longer one is no word. */
const CORRECTABLE = /^\p{L}{4,30}$/u;

export function splitWords(text: string): string[] {
  return text.toLowerCase().replaceAll('’', "'").match(WORD) ?? [];
}

export function wordEncoder({ vocabulary, stopWords, spelling }: Words): (text: string) => number[] {
  const ids = new Map(vocabulary.map((word, i) => [word, FIRST_WORD + i]));
  const stops = new Set(stopWords);
  const known = spelling ? vocabulary.filter((word) => /^\p{L}{3,31}$/u.test(word)) : [];
  // Required here, because every command imports this file and few correct spelling.
  const { SymSpell } = createRequire(import.meta.url)('mnemonist') as typeof Mnemonist;
  const dictionary = SymSpell.from(known, { maxDistance: 1 });

  function correct(word: string): string {
    if (ids.has(word) || stops.has(word) || !CORRECTABLE.test(word)) return word;
    const matches = dictionary.search(word).map(({ term }) => term);
    return matches.sort((a, b) => ids.get(a)! - ids.get(b)!)[0] ?? word;
  }

  return (text) => [
    START,
    ...splitWords(text)
      .map(correct)
      .filter((word) => !stops.has(word))
      .map((word) => ids.get(word) ?? UNKNOWN),
    END,
  ];
}
