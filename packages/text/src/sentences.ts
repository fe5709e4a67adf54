import { detectLanguage } from './language.js';

export interface SentenceSpan {
  /** Offsets in Unicode code points, as Python and ClickHouse count them. `end` is exclusive. */
  start: number;
  end: number;
  text: string;
}

/** Keeps a labelled review within one Kafka message. The last sentence takes whatever is left. */
const MAX_SENTENCES = 1_000;

const ENDING = /\n|([.!?…]+|[。！？।؟]+)["'”’)\]]*/g;
/** Never the last word of a sentence. */
const LEADS_ON =
  /(?:^|[^\p{L}'’])(?:dr|drs|prof|profs|mr|mrs|sr|sra|jr|st|vs|cf|e\.g|eg|i\.e|ie|esp|approx|incl|viz)$/iu;
/** May be the last word: a capital letter after it decides. */
const MAY_END =
  /(?:^|[^\p{L}'’])(?:etc|no|fig|eq|ch|sec|min|mins|hr|hrs|vol|pp|inc|ltd|dept|univ|al|ph\.d|[a-z]\.[a-z])$/iu;
const INITIAL = /(?:^|[^\p{L}'’])(?:Ms|Ph|(?:\p{Lu}\p{Ll}+\.? |\p{Lu}\. ?)\p{Lu})$/u;
const LIST_NUMBER = /(?:^\s*|: )\d{1,2}$/;
const ADDRESS = /(?:https?:\/\/|www\.)\S*$/;
const SMILEYS = /^(?: *(?:[:;]-?[()DP](?!\w)|[\p{Extended_Pictographic}\p{Emoji_Modifier}]|\u200D|\uFE0F))+/u;
const HAS_WORD = /[\p{L}\p{N}]/u;

function endsSentence(before: string, marks: string | undefined, after: string): boolean {
  // A line that was wrapped in mid-sentence goes on in lower case.
  if (marks === undefined) return !(/[\p{Ll},] ?$/u.test(before) && /^ ?\p{Ll}/u.test(after));
  if (/[。！？।؟]/.test(marks)) return true;
  if (marks === '.' && (LEADS_ON.test(before) || INITIAL.test(before) || LIST_NUMBER.test(before)))
    return false;

  if (/^\S/.test(after)) {
    // "hard.The quiz" is two sentences; "Node.js", "3.5" and "pd.DataFrame" are not.
    const opensSentence = /^(?:\p{Lu}\p{Ll}*|\p{Lu}\p{Ll}*['’]\p{Ll}+)(?:[ ,!]|$)/u.test(after);
    return opensSentence && /(?:\p{L}{2}|[\d)\]])$/u.test(before) && !ADDRESS.test(before);
  }
  const trailsOff =
    marks.length > 1 ? /^[.…]+$/.test(marks) : marks === '…' || (marks === '.' && MAY_END.test(before));
  return !trailsOff || /^\s+["“(]?\p{Lu}/u.test(after);
}

function boundaries(text: string): number[] {
  const ends: number[] = [];
  let start = 0;
  let searched = 0;
  let hasWord = false;
  for (const { 0: ending, 1: marks, index } of text.matchAll(ENDING)) {
    hasWord ||= HAS_WORD.test(text.slice(searched, index));
    searched = Math.max(searched, index);
    if (!hasWord || index < start) continue;
    const end = index + ending.length;
    const after = text.slice(end, end + 40);
    if (!endsSentence(text.slice(Math.max(start, index - 100), index), marks, after)) continue;

    searched = start = end + (SMILEYS.exec(after)?.[0].length ?? 0);
    hasWord = false;
    if (ends.push(start) === MAX_SENTENCES - 1) break;
  }
  // Trailing marks with no word belong to the sentence before them.
  if (!HAS_WORD.test(text.slice(start))) ends.pop();
  return [...ends, text.length];
}

function codePoints(text: string): number {
  return text.length - (text.match(/[\u{10000}-\u{10FFFF}]/gu)?.length ?? 0);
}

/**
 * Splits cleaned text. Every character that is not white space lands in exactly one sentence.
 * `Intl.Segmenter` would split after "Dr.", miss "hard.The quiz", and differ between Node versions.
 */
export function splitSentences(text: string): SentenceSpan[] {
  const spans: SentenceSpan[] = [];
  let from = 0;
  let offset = 0;
  for (const to of boundaries(text)) {
    const piece = text.slice(from, to);
    const sentence = piece.trim();
    const start = offset + piece.length - piece.trimStart().length;
    if (sentence) spans.push({ start, end: start + codePoints(sentence), text: sentence });
    offset += codePoints(piece);
    from = to;
  }
  return spans;
}

/** A text's sentences, each with its own language. A short or doubtful one takes the text's. */
export function sentencesOf(text: string, language: string): (SentenceSpan & { language: string })[] {
  const spans = splitSentences(text);
  return spans.map((span) => ({
    ...span,
    language: spans.length === 1 ? language : detectLanguage(span.text, language),
  }));
}
