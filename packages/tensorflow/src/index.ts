export { Adam } from './adam.js';
export { Checkpoints, type Position } from './checkpoints.js';
export type { Run } from './messages.js';
export { Parameters } from './parameters.js';
export { recurrent } from './recurrent.js';
export { device, memoryInUse, onGpu, type Tensor, tf } from './runtime.js';
export { rateShare, type Schedule } from './schedule.js';
export { serveTask } from './serve.js';
export { TensorOps, type Training } from './tensor-ops.js';
