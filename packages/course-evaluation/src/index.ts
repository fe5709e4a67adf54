export { type Judgements, type Weighting, weigh } from './ahp.js';
export { parseJudgements } from './judgements.js';
