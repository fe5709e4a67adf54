export { labelOf, type SentimentLabel } from './labels.js';
export { type Customs, isTaught, TAUGHT, type Labels, SentimentLabeller } from './labeller.js';
