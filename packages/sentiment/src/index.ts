export { type Customs, type Labels, SentimentLabeller } from './labeller.js';
