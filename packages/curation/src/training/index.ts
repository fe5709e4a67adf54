export { beliefOf, voiceOf } from '../belief.js';
export { termsOf } from '../features.js';
export { encoderVoice } from '../labeller.js';
export { saveForum } from '../model.js';
export { analyse } from '../prompts.js';
export { type Example, learnable, MIN_OF_A_CLASS, trainForum } from './fit.js';
export {
  type Guess,
  meanOf,
  type Referral,
  referralAt,
  referralCurve,
  type Score,
  scoresOf,
} from './scores.js';
export { type Fold, foldsOf, type Placed, runFold, type Setting, SETTINGS } from './settings.js';
export { truthOf } from './truth.js';
export { zeroShot } from './zero-shot.js';
