export { labelOf, type SentimentLabel } from './labels.js';
export { type Customs, isTaught, type Labels, SentimentLabeller } from './labeller.js';
