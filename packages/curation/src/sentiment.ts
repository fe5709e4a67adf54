import { isTaught, labelOf, type SentimentLabel } from '@coursepulse/sentiment';
import { type Belief, beliefOf, classOf, type Estimate } from './belief.js';
import { CLASSES } from './names.js';

export type Sentiment = SentimentLabel & { sentiment_model: string };

/** The sentiment scorer's label, and nothing else of the post. */
export function scoredSentiment(post: Sentiment): Sentiment {
  const { sentiment, sentiment_confidence, sentiment_probabilities, sentiment_votes, sentiment_model } = post;
  return { sentiment, sentiment_confidence, sentiment_probabilities, sentiment_votes, sentiment_model };
}

/** A model from `train sentiment` knows this forum, so it speaks in place of the bundled one. Empty without one. */
export function taughtSentiment({ sentiment_model, sentiment_probabilities }: Sentiment): Belief {
  if (!isTaught(sentiment_model)) return {};
  return beliefOf({
    sentiment: Float64Array.from(CLASSES.sentiment, (name) => sentiment_probabilities[name]!),
  });
}

/** The label once the models named by `version` have spoken. */
export function fusedSentiment(
  post: Sentiment,
  estimate: Estimate,
  version: string,
  binary: boolean,
): Sentiment {
  return {
    ...labelOf({ probabilities: estimate.probabilities, votes: {} }, binary, classOf(estimate)),
    sentiment_votes: post.sentiment_votes,
    sentiment_model: isTaught(post.sentiment_model) ? `${post.sentiment_model}+${version}` : version,
  };
}
