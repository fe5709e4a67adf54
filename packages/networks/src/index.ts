export {
  type Architecture,
  ARCHITECTURES,
  classify,
  type Design,
  encode,
  isHeadWeight,
  usesWord2vec,
} from './architectures.js';
export { type BertConfig, POSITION_TABLE, WORD_TABLE } from './bert.js';
export { exportClassifier, exportEncoder } from './export.js';
export { stack } from './matrices.js';
export { LSTM_DIRECTIONS, type Ops, type Weight, type Weights } from './ops.js';
export { loadPretrained, type Pretrained } from './pretrained.js';
export { readWeights, writeWeights } from './weights-file.js';
export { exportRecurrent, RECURRENT_LAYERS, type RecurrentDesign } from './recurrent.js';
