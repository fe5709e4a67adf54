export { type Gate, leadOf, pooledWith, STUDENT_FORMAT, type StudentManifest } from './cascade.js';
export {
  bundledFolder,
  Classifier,
  CLASSIFIER_FORMAT,
  type ClassifierManifest,
  type Output,
  type Scores,
  splitLogits,
} from './classifier.js';
export { Encoder, ENCODER_FORMAT } from './encoder.js';
export { type Files, ModelDirectory, packed } from './model-directory.js';
export { type LoadedModel, loadModel, modelVersion, saveModel } from './model-file.js';
export { argmax, dot, EMBEDDING_SIZE, logit, round, sigmoid, softmax } from './numbers.js';
export { onceEach, type Text } from './readable.js';
export { type Network, type Precision, Runner } from './runner.js';
export { readSafetensors, type Tensor, writeSafetensors } from './safetensors.js';
export { type Tokenise, tokeniserFor, type View, WINDOW } from './tokenise.js';
export { FIRST_WORD, splitWords, wordEncoder, type Words } from './words.js';
export { threadPool } from './thread-pool.js';
