export const SENTIMENTS = ['negative', 'neutral', 'positive'] as const;
export type Sentiment = (typeof SENTIMENTS)[number];
export const UNSCORED = 'unscored';

/** Middling stars imply nothing. */
export function sentimentOfStars(stars: number): Sentiment | undefined {
  return stars <= 2 ? 'negative' : stars >= 4 ? 'positive' : undefined;
}

/** What gets a sentiment. A store can have a model of its own for each. */
export const UNITS = ['review', 'sentence', 'tweet', 'post'] as const;
export type Unit = (typeof UNITS)[number];

/** The least and the most words in a term. */
export const NGRAMS = { '1': [1, 1], '2': [2, 2], '3': [3, 3], '1-2': [1, 2], '1-3': [1, 3] } as const;
export type Ngrams = keyof typeof NGRAMS;

/** Each adds to the one before. */
export const KNOWLEDGEBASES = ['none', 'words', 'wordnet', 'lexicon'] as const;
export type Knowledgebase = (typeof KNOWLEDGEBASES)[number];

export const VIEWS = ['default', 'paper'] as const;
export type ViewName = (typeof VIEWS)[number];

/** The members of the tweet paper's majority vote. */
export const VOTERS = ['svc', 'dt', 'rf', 'adaboost', 'lr'] as const;
