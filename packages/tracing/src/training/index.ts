export { type Dated, Histories, type History, MAX_ATTEMPTS } from './histories.js';
export type { FittedNetwork, NetworkJob } from './job.js';
export { NETWORK_NEEDS, type Recipe, suitsNetwork, type TrainedTracing, trainTracing } from './train.js';
