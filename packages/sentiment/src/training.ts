export { Bundle, type Encoded, heardOfReview, LEADING_OUTPUTS } from './bundle.js';
export type { Heard, TrainedEnsemble } from './ensemble.js';
export { fitFeatures } from './fit-features.js';
export { type Cell, type Grid, runGrid, type Scored, scored } from './grid.js';
export { BUNDLED, OWN, TAUGHT } from './labeller.js';
export { readLexicons } from './lexicon-file.js';
export { saveSentiment } from './model-format.js';
export {
  DEFAULT_RECIPE,
  foldsOf,
  prepare,
  type Prepared,
  type Recipe,
  type SentimentExample,
  trainEnsemble,
} from './train.js';
export { encoderVoice } from './voices.js';
