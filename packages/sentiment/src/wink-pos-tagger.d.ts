declare module 'wink-pos-tagger' {
  export default function tagger(): { tagRawTokens(tokens: string[]): { pos: string; lemma?: string }[] };
}
