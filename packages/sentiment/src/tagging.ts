import { type View, viewOf } from './view.js';

/** A training text, with what the part-of-speech tagger makes of its tokens. Serving needs no tagger. */
export interface Tagged {
  text: string;
  view: View;
  lemmas: string[];
  /** Whether each token is an adjective, an adverb or a verb: the parts of speech that carry opinion. */
  opinionated: boolean[];
}

export async function tag(texts: readonly string[]): Promise<Tagged[]> {
  const tagger = (await import('wink-pos-tagger')).default();
  return texts.map((text) => {
    const view = viewOf(text);
    const tags = tagger.tagRawTokens(view.tokens);
    return {
      text,
      view,
      lemmas: tags.map(({ lemma }, i) => lemma ?? view.tokens[i]!),
      opinionated: tags.map(({ pos }) => /^(?:JJ|RB|VB)/.test(pos)),
    };
  });
}

/** Each inflected word's commonest lemma in the texts. */
export function lemmasIn(texts: readonly Tagged[]): Map<string, string> {
  const counts = new Map<string, Map<string, number>>();
  for (const { view, lemmas } of texts) {
    view.tokens.forEach((token, i) => {
      const seen = counts.get(token) ?? new Map<string, number>();
      counts.set(token, seen.set(lemmas[i]!, (seen.get(lemmas[i]!) ?? 0) + 1));
    });
  }
  const commonest = [...counts].map(
    ([token, seen]) => [token, [...seen].sort(([, a], [, b]) => b - a)[0]![0]] as const,
  );
  return new Map(commonest.filter(([token, lemma]) => token !== lemma));
}
