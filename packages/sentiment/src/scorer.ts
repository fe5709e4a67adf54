import { loadModel, saveModel, softmax } from '@coursepulse/inference';
import type { LogisticModel } from '@coursepulse/training';
import { applyIdf, countGrams, FEATURES } from './features.js';

const FORMAT = 'sentiment/1';

export const SENTIMENTS = ['negative', 'neutral', 'positive'] as const;
export type Sentiment = (typeof SENTIMENTS)[number];

/** TF-IDF and logistic regression for one kind of text. */
export interface Scorer {
  version: string;
  /** In the order of `SENTIMENTS`. */
  probabilities(text: string): Float64Array;
}

/** Weights are stored as int8, which keeps a model to 1 MB. */
export function saveScorer(idf: Uint8Array, { weights, bias }: LogisticModel): Buffer {
  const scale = weights.reduce((largest, weight) => Math.max(largest, Math.abs(weight)), 0) / 127;
  return saveModel(
    FORMAT,
    { scale, bias: [...bias] },
    {
      idf: { dtype: 'U8', shape: [FEATURES], data: idf },
      weights: {
        dtype: 'I8',
        shape: [FEATURES, SENTIMENTS.length],
        data: Int8Array.from(weights, (weight) => Math.round(weight / scale)),
      },
    },
  );
}

export function loadScorer(file: Buffer): Scorer {
  const { version, details, tensor } = loadModel<{ scale: number; bias: number[] }>(FORMAT, file);
  const idf = tensor('idf', 'U8').data;
  const weights = tensor('weights', 'I8').data;
  return {
    version,
    probabilities(text: string): Float64Array {
      const { indices, values } = applyIdf(countGrams(text), idf);
      const scores = new Float64Array(SENTIMENTS.length);
      for (let k = 0; k < scores.length; k++) {
        let sum = 0;
        for (let i = 0; i < indices.length; i++)
          sum += weights[indices[i]! * scores.length + k]! * values[i]!;
        scores[k] = details.bias[k]! + details.scale * sum;
      }
      return softmax(scores);
    },
  };
}
