export { Learner, type LogEntry, type Plan } from './learner.js';
export { COLD_START, type TracingModel } from './model.js';
export { loadElo, loadTracing } from './model-format.js';
export { type Results, resultsOf } from './results.js';
