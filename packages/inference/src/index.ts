export { Encoder } from './encoder.js';
export { type LoadedModel, loadModel, modelVersion, saveModel } from './model-file.js';
export { argmax, EMBEDDING_SIZE, round, softmax } from './numbers.js';
export { readSafetensors, type Tensor } from './safetensors.js';
