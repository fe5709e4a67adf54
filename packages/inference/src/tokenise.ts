import { Tokenizer } from 'tokenizers';
import type { Words } from './words.js';

/** Tokens in one pass through a network, with the two that mark the ends. */
export const WINDOW = 128;

/** How a model reads text: a Hugging Face `tokenizer.json`, or a list of whole words. */
export type View = { tokenizer: string } | { words: Words };

/** For each text, the token ids of each of its windows. */
export type Tokenise = (texts: string[]) => Promise<number[][][]>;

/** Cuts a long text into windows of equal size, each with the text's end marks. No token is dropped. */
export function windowsOf(ids: number[]): number[][] {
  const words = ids.slice(1, -1);
  const count = Math.max(1, Math.ceil(words.length / (WINDOW - 2)));
  const size = Math.ceil(words.length / count);
  return Array.from({ length: count }, (_, i) => [
    ids[0]!,
    ...words.slice(i * size, (i + 1) * size),
    ids.at(-1)!,
  ]);
}

export async function tokeniserFor(view: View): Promise<Tokenise> {
  if ('words' in view) {
    const encode = (await import('./words.js')).wordEncoder(view.words);
    return (texts) => Promise.resolve(texts.map((text) => windowsOf(encode(text))));
  }
  const tokenizer = Tokenizer.fromString(view.tokenizer);
  tokenizer.disablePadding();
  tokenizer.disableTruncation();
  return async (texts) =>
    (await tokenizer.encodeBatch(texts)).map((encoding) => windowsOf(encoding.getIds()));
}
