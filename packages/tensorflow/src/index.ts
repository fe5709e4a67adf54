export { Adam } from './adam.js';
export { Checkpoints, type Position } from './checkpoints.js';
export { Parameters } from './parameters.js';
export { device, onGpu, type Tensor, tf } from './runtime.js';
export { TensorOps, type Training } from './tensor-ops.js';
