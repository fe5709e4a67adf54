export { COLD_START, type Difficulties, loadDifficulties } from './difficulties.js';
export { type LogEntry, Learner, type Traced } from './learner.js';
export { type TrainingAttempt, trainDifficulties } from './train.js';
