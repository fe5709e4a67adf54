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
  const { probabilities: given } = verdict;
  const allowed = [given[0]! + 1e-12, binary ? 0 : given[1]! + 1e-12, given[2]! + 1e-12] as const;
  const total = allowed[0] + allowed[1] + allowed[2];
  const sentiment = SENTIMENTS[chosen === undefined || binary ? argmax(allowed) : chosen]!;
  const probabilities = {
    negative: round(allowed[0] / total),
    neutral: round(allowed[1] / total),
    positive: round(allowed[2] / total),
  };
  return {
    sentiment,
    sentiment_confidence: probabilities[sentiment],
    sentiment_probabilities: probabilities,
    sentiment_votes: verdict.votes,
  };
}
