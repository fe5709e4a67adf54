import { splitWords } from '@coursepulse/inference';
import type { Heads } from './encoded.js';
import { isRepost } from './view.js';

const ASPECT = 'aspect_';

export interface TweetLabel {
  relevant: boolean;
  /** Empty for a relevant tweet. */
  irrelevant_reason: '' | 'repost' | 'language' | 'keywords' | 'off_topic';
  aspects: string[];
}

/** Whole words in any letter case, in which "#OnlineClass" is also "online class". */
function phraseOf(text: string): string {
  return ` ${splitWords(text.replaceAll(/['’]s\b/g, '')).join(' ')} `;
}

/** Whether a text holds any of the words or phrases. With none, every text does. */
export function keywordFilter(keywords: readonly string[]): (text: string) => boolean {
  const phrases = keywords.map(phraseOf);
  return (text) => {
    if (phrases.length === 0) return true;
    const split = (text.match(/#\w+/g) ?? []).map((tag) =>
      phraseOf(tag.replace(/(?<=[a-z])(?=[A-Z])/g, ' ')),
    );
    const words = [phraseOf(text), ...split].join('|');
    return phrases.some((phrase) => words.includes(phrase));
  };
}

function reasonAgainst(
  text: string,
  relevance: number | undefined,
  wanted: (text: string) => boolean,
): TweetLabel['irrelevant_reason'] {
  if (isRepost(text)) return 'repost';
  if (relevance === undefined) return 'language';
  if (!wanted(text)) return 'keywords';
  return relevance >= 0.5 ? '' : 'off_topic';
}

/** Only a relevant tweet has aspects. */
export function tweetLabel(
  text: string,
  heads: Heads,
  relevance: number | undefined,
  wanted: (text: string) => boolean,
): TweetLabel {
  const reason = reasonAgainst(text, relevance, wanted);
  const found = Object.keys(heads).filter(
    (name) => !reason && name.startsWith(ASPECT) && heads[name]!.yes! >= 0.5,
  );
  return {
    relevant: !reason,
    irrelevant_reason: reason,
    aspects: found.map((name) => name.slice(ASPECT.length)).sort(),
  };
}
