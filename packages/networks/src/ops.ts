export interface Weight {
  shape: number[];
  data: Float32Array;
}

/** A layer `name` owns `name.weight` and `name.bias`. A matrix is [outputs, inputs], as in PyTorch. */
export type Weights = Map<string, Weight>;

/**
 * The operations that networks are written in. TensorFlow.js implements them to train, and an ONNX graph to
 * export, so a network is defined once. A sequence is [batch, tokens, features]; a vector is [batch, features].
 */
export interface Ops<T> {
  /** The sequence of each token's row in a table. */
  words(table: string): T;
  /** The sequence of each position's row in a table. */
  positions(table: string): T;
  linear(x: T, name: string, outputs: number): T;
  layerNorm(x: T, name: string, epsilon: number): T;
  activate(x: T, by: 'gelu' | 'relu' | 'tanh'): T;
  add(a: T, b: T): T;
  /** Joins features. */
  concat(parts: T[]): T;
  /** Gives each token the features of the one `offset` places on, and zeros past either end. */
  neighbour(sequence: T, offset: number): T;
  selfAttention(sequence: T, layers: [query: string, key: string, value: string], heads: number): T;
  /** Both directions' features at each token, and at the end of each one's pass. */
  biLstm(sequence: T, name: string, units: number): { states: T; ends: T };
  /** The mean of a sequence, weighted by the softmax of each token's dot product with a vector. */
  attend(sequence: T, query: T): T;
  pool(sequence: T, by: 'mean' | 'max'): T;
  /** Does nothing outside training. */
  dropout(x: T): T;
}

/** An LSTM's weight is [inputs + units, 4 × units], with its gates in the order input, forget, cell, output. */
export const LSTM_DIRECTIONS = ['forward', 'backward'] as const;
