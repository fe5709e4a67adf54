import { fitLogistic } from '@coursepulse/training';
import { applyIdf, countGrams, FEATURES, IDF_STEPS } from './features.js';
import { saveScorer, type Sentiment, SENTIMENTS } from './scorer.js';

export interface SentimentExample {
  text: string;
  sentiment: Sentiment;
  weight: number;
}

/** Returns a model file. `c` is the inverse strength of the L2 penalty. */
export function trainScorer(examples: readonly SentimentExample[], c: number): Buffer {
  const rows = examples.map(({ text }) => countGrams(text));
  const documents = new Uint32Array(FEATURES);
  for (const { indices } of rows) for (const index of indices) documents[index]!++;
  const idf = Uint8Array.from(documents, (count) =>
    count === 0 ? 0 : Math.min(255, Math.round(IDF_STEPS * (1 + Math.log((1 + rows.length) / (1 + count))))),
  );

  const model = fitLogistic(
    examples.map(({ sentiment, weight }, i) => ({
      ...applyIdf(rows[i]!, idf),
      label: SENTIMENTS.indexOf(sentiment),
      weight,
    })),
    { features: FEATURES, classes: SENTIMENTS.length, c },
  );
  return saveScorer(idf, model);
}
