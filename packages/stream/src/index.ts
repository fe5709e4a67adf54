export { Breaker } from './breaker.js';
export type {
  Delivery,
  Handled,
  Lag,
  Observer,
  Outgoing,
  Rejection,
  Result,
  Transport,
  Worker,
} from './contract.js';
export { deadLetter } from './dead-letter.js';
export { MemoryTransport } from './memory.js';
export { whenAvailable } from './retry.js';
export { runWorker } from './runtime.js';
