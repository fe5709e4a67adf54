import type { TextKind } from '@coursepulse/events';
import { type Sentiment, type SentimentExample, SENTIMENTS } from '@coursepulse/sentiment';
import { balancedWeights } from '@coursepulse/training';
import type { Dataset } from './dataset.js';

export interface Recipe {
  c: number;
  /** Each file, with the weight of one of its rows. */
  files: Record<string, number>;
}

/** Weights were chosen on a fifth of each `-train` file. */
export const RECIPES: Record<TextKind, Recipe> = {
  review: {
    c: 2,
    files: { 'reviews/sentences-train': 1, 'reviews/reviews-train': 0.25, 'tweets/tweeteval-train': 0.05 },
  },
  tweet: { c: 0.5, files: { 'tweets/education-train': 8, 'tweets/tweeteval-train': 1 } },
  post: {
    c: 2,
    files: { 'posts/posts-train': 1, 'reviews/sentences-train': 0.1, 'tweets/tweeteval-train': 0.02 },
  },
};

/** A review's stars stand for its sentiment; middling ones say too little. */
function sentimentOf({ sentiment, rating }: Record<string, string>): Sentiment | undefined {
  if (rating) return Number(rating) <= 2 ? 'negative' : Number(rating) >= 4 ? 'positive' : undefined;
  return SENTIMENTS.find((name) => name === sentiment);
}

export async function examplesFor({ files }: Recipe, dataset: Dataset): Promise<SentimentExample[]> {
  const parts = Object.entries(files).map(async ([path, weight]) => {
    const rows = (await dataset(path)).flatMap((row) => {
      const sentiment = sentimentOf(row);
      return sentiment ? [{ text: row.text, sentiment }] : [];
    });
    const balance = balancedWeights(
      rows.map(({ sentiment }) => sentiment),
      1,
    );
    return rows.map((row, i) => ({ ...row, weight: weight * balance[i]! }));
  });
  return (await Promise.all(parts)).flat();
}
