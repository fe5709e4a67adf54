const LINK = /https?:\/\/\S+|www\.\S+|@\w+|\[(?:email|phone|redacted)\]/g;
const TOKEN = /[:;=]-?[()dp](?![a-z])|\p{L}+(?:'\p{L}+)?|\d+|\p{Extended_Pictographic}|[!?.,;]/gu;
const STRETCHED = /(\p{L})\1{2,}/gu;
const NEGATION =
  /^(?:not|no|never|nothing|none|neither|nor|without|hardly|barely|cannot|\w+n't|(?:do|does|did|is|was|were|are|ca|could|would|have|has)nt)$/;
const ENDS_CLAUSE = /^(?:[!?.,;]|but|however|though|although)$/;
const NEGATION_REACH = 3;

/**
 * Most one-star training reviews are of data courses, so a model would learn that their subjects are
 * complaints. All of these read as one word.
 */
const SUBJECTS = new Set(
  `python r sql excel java javascript matlab octave pandas numpy jupyter swirl tensorflow linux git github ibm watson
  google aws statistics finance psychology`.split(/\s+/),
);

/** The sentiment model's view of a text: lower-case words, emoji and emoticons, with negated words marked `~`. */
export function tokenize(text: string): string[] {
  const plain = text
    .toLowerCase()
    .replace(/[’‘`´]/g, "'")
    .replace(LINK, ' ')
    .replace(STRETCHED, '$1$1');
  let negated = 0;
  return (plain.match(TOKEN) ?? []).map((token) => {
    if (NEGATION.test(token)) {
      negated = NEGATION_REACH;
      return token.endsWith("n't") ? 'not' : token;
    }
    if (ENDS_CLAUSE.test(token)) negated = 0;
    const word = SUBJECTS.has(token) ? 'subject' : token;
    return negated-- > 0 ? `~${word}` : word;
  });
}
