import { emojiEmotion } from 'emoji-emotion';
import type { Verdict } from './ensemble.js';
import { viewOf } from './view.js';

const POLARITIES = new Map(
  emojiEmotion.map(({ emoji, polarity }) => [emoji.codePointAt(0), Math.sign(polarity)]),
);
const MAY_HOLD_FACE = /[:;=<\p{Extended_Pictographic}]/u;
/** The share of a sentence's neutral probability that goes to the side of its emoji. */
const SWAY = 0.7;

/** 1 or -1 for an emoji that shows a feeling. */
export function polarityOfFace(emoji: string): number | undefined {
  return POLARITIES.get(emoji.codePointAt(0));
}

/** "Week three 👎" is no plain fact. Reviews hold too few emoji for a classifier to learn that, so it is a rule. */
export function swayedByFaces(verdict: Verdict, text: string): Verdict {
  if (!MAY_HOLD_FACE.test(text)) return verdict;
  const { emoji, emoticons } = viewOf(text);
  const side = Math.sign(
    [...emoji, ...emoticons].reduce((sum, face) => sum + (polarityOfFace(face) ?? 0), 0),
  );
  if (side === 0) return verdict;
  const probabilities = verdict.probabilities.slice();
  probabilities[1 + side]! += SWAY * probabilities[1]!;
  probabilities[1]! *= 1 - SWAY;
  return { probabilities, votes: { ...verdict.votes, emoji: side > 0 ? 'positive' : 'negative' } };
}
