export { labelOf, type SentimentLabel } from './labels.js';
export { type Customs, type Labels, SentimentLabeller } from './labeller.js';
