export { SentimentModel, type SentimentLabel, UNSCORED } from './sentiment-model.js';
export { type Sentiment, SENTIMENTS } from './scorer.js';
export { type SentimentExample, trainScorer } from './train.js';
