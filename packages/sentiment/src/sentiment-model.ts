import { readFileSync } from 'node:fs';
import { bundledPath } from '@coursepulse/core';
import type { TextKind } from '@coursepulse/events';
import { argmax, round } from '@coursepulse/inference';
import { ENGLISH } from '@coursepulse/text';
import { loadScorer, type Scorer, type Sentiment, SENTIMENTS } from './scorer.js';

export const UNSCORED = 'unscored';

export interface SentimentLabel {
  sentiment: Sentiment | typeof UNSCORED;
  sentiment_confidence: number | null;
  sentiment_probabilities: Record<string, number>;
  sentiment_model: string;
}

/** Sentiment for one kind of text. The review model also scores a review's sentences. */
export class SentimentModel {
  private readonly scorer: Scorer;

  constructor(file: Buffer) {
    this.scorer = loadScorer(file);
  }

  static bundled(kind: TextKind): SentimentModel {
    return new SentimentModel(readFileSync(bundledPath('models', `sentiment-${kind}.safetensors`)));
  }

  /** Text that is not English is unscored, never neutral. `binary` rules neutral out. */
  score({ text, language }: { text: string; language: string }, binary = false): SentimentLabel {
    const sentiment_model = this.scorer.version;
    if (language !== ENGLISH) {
      return {
        sentiment: UNSCORED,
        sentiment_confidence: null,
        sentiment_probabilities: {},
        sentiment_model,
      };
    }
    const [negative = 0, anyNeutral = 0, positive = 0] = this.scorer.probabilities(text);
    const neutral = binary ? 0 : anyNeutral;
    const total = negative + neutral + positive;
    const sentiment = SENTIMENTS[argmax([negative, neutral, positive])]!;
    const probabilities = {
      negative: round(negative / total),
      neutral: round(neutral / total),
      positive: round(positive / total),
    };
    return {
      sentiment,
      sentiment_confidence: probabilities[sentiment],
      sentiment_probabilities: probabilities,
      sentiment_model,
    };
  }
}
