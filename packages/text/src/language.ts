import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import type * as Eld from 'eld/extrasmall';

export const ENGLISH = 'en';
const UNDETERMINED = 'und';

const NOT_PROSE = /https?:\/\/\S+|www\.\S+|[@#][\p{L}\p{N}_]+|\[(?:email|phone)\]/gu;
const MAY_HOLD_NOT_PROSE = /[:@#[]|www\./;
const STRETCHED = /([a-z])\1{2,}/g;
const WORD = /\p{L}[\p{L}\p{M}]*/gu;
const [NOT_ASCII, ASCII_WORD] = [/[^\n -~]/, /[a-z]+/g];
/** Frequent in English and rare elsewhere, so "a", "no" and "in" are left out. */
const ENGLISH_WORDS = new Set(
  `the and this that with for you your very not but have has had are were it its what how would could should they
  from about much more too thanks thank good great nice best bad love like really well course excellent dear hi
  been there their them these those which who when because some any many only our his she if than into way learn learned
  learning understand easy helpful useful interesting amazing awesome knowledge teaching explained everything new make
  get need know think enjoyed highly recommend`.split(/\s+/),
);
/** Frequent in English, but words of other languages too. Each counts half, and only beside one of those above. */
const SHARED_WORDS = new Set('i is to of was my be by at or can just lot'.split(' '));

let detector: typeof Eld.eld | undefined;

/** The detector takes a fifth of a second to load, and many processes never need it. `require` cannot resolve it. */
function detect(prose: string): ReturnType<typeof Eld.eld.detect> {
  detector ??= (
    createRequire(import.meta.url)(fileURLToPath(import.meta.resolve('eld/extrasmall'))) as typeof Eld
  ).eld;
  return detector.detect(prose);
}

/** Whether a fifth of the words are plainly English. That settles most text, at a tenth of the detector's cost. */
function looksEnglish(words: string[]): boolean {
  let [plain, shared] = [0, 0];
  for (const word of words) {
    if (ENGLISH_WORDS.has(word)) plain++;
    else if (SHARED_WORDS.has(word)) shared++;
  }
  return plain > 0 && (plain + shared / 2) * 5 >= words.length;
}

/**
 * An ISO 639-1 code, or `und`. Detectors guess wildly on a few words ("Good intro" comes out as Tagalog), so
 * another language must beat English clearly. Doubtful text gets `expected`, such as its review's language.
 */
export function detectLanguage(text: string, expected: string = ENGLISH): string {
  const prose = (MAY_HOLD_NOT_PROSE.test(text) ? text.replace(NOT_PROSE, ' ') : text)
    .toLowerCase()
    .replace(STRETCHED, '$1$1');
  const isAscii = !NOT_ASCII.test(prose);
  const words = prose.match(isAscii ? ASCII_WORD : WORD) ?? [];
  if (isAscii && looksEnglish(words)) return ENGLISH;
  if (words.length === 0) return /#\p{Script=Latin}/u.test(text) ? expected : UNDETERMINED;

  const letters = words.join('');
  const otherScript = letters.replace(/[\p{Script=Latin}\p{M}]+/gu, '').length;
  if (otherScript * 2 > letters.length) {
    return detect(prose.replace(/\p{Script=Latin}+/gu, ' ')).language || UNDETERMINED;
  }
  if (looksEnglish(words)) return ENGLISH;

  const result = detect(prose);
  if (result.language === ENGLISH) return ENGLISH;
  const scores = result.getScores();
  const lead = (scores[result.language] ?? 0) - (scores[ENGLISH] ?? 0);
  return lead >= leadNeeded(words.length, letters) && result.isReliable() ? result.language : expected;
}

function leadNeeded(wordCount: number, letters: string): number {
  if (wordCount > 5) return 0.08;
  if (wordCount > 2 || /[^a-z]/.test(letters)) return 0.15;
  // One plain word is as likely to be a name or a typo.
  return wordCount === 2 && letters.length >= 7 ? 0.3 : Infinity;
}
