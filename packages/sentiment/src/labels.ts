import { argmax, round } from '@coursepulse/inference';
import type { Verdict } from './ensemble.js';
import { SENTIMENTS, UNSCORED } from './names.js';

export interface SentimentLabel {
  sentiment: string;
  sentiment_confidence: number | null;
  sentiment_probabilities: Record<string, number>;
  /** What each member of the ensemble would have said alone. */
  sentiment_votes: Record<string, string>;
}

/** Text that the models cannot read is unscored, never neutral. `binary` rules neutral out. `chosen` overrides the likeliest class. */
export function labelOf(verdict: Verdict | undefined, binary = false, chosen?: number): SentimentLabel {
  if (!verdict)
    return {
      sentiment: UNSCORED,
      sentiment_confidence: null,
      sentiment_probabilities: {},
      sentiment_votes: {},
    };
  const allowed = verdict.probabilities.map((probability, k) =>
    binary && k === 1 ? 0 : probability + 1e-12,
  );
  const total = allowed.reduce((a, b) => a + b);
  const [negative = 0, neutral = 0, positive = 0] = allowed.map((probability) => round(probability / total));
  const sentiment = SENTIMENTS[chosen === undefined || binary ? argmax(allowed) : chosen]!;
  const probabilities = { negative, neutral, positive };
  return {
    sentiment,
    sentiment_confidence: probabilities[sentiment],
    sentiment_probabilities: probabilities,
    sentiment_votes: verdict.votes,
  };
}
