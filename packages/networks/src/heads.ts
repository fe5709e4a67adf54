import type { Ops } from './ops.js';

/** Turns a sequence into a vector. `size` is the number of recurrent units, and of convolution kernels. */
export type Head = <T>(ops: Ops<T>, sequence: T, size: number) => T;

function convolve<T>(ops: Ops<T>, sequence: T, span: number, kernels: number): T {
  const offsets = Array.from({ length: span }, (_, i) => i - Math.floor((span - 1) / 2));
  const unfolded = ops.concat(offsets.map((offset) => (offset ? ops.neighbour(sequence, offset) : sequence)));
  return ops.activate(ops.linear(unfolded, `head.convolution${span}`, kernels), 'relu');
}

export const mean: Head = (ops, sequence) => ops.pool(sequence, 'mean');

/** Kim's TextCNN: the strongest response of each kernel over two, three and four tokens. */
export const cnn: Head = (ops, sequence, size) =>
  ops.concat([2, 3, 4].map((span) => ops.pool(convolve(ops, sequence, span, size), 'max')));

export const biLstm: Head = (ops, sequence, size) => ops.biLstm(sequence, 'head.lstm', size).ends;

/** Luong's attention: the final states are the target that weighs each token's state, and join the result. */
export const biLstmAttention: Head = (ops, sequence, size) => {
  const { states, ends } = ops.biLstm(sequence, 'head.lstm', size);
  const context = ops.attend(states, ops.linear(ends, 'head.query', 2 * size));
  return ops.activate(ops.linear(ops.concat([context, ends]), 'head.attention', size), 'tanh');
};

export function afterConvolution(head: Head): Head {
  return (ops, sequence, size) => head(ops, convolve(ops, sequence, 3, size), size);
}

export function afterBiLstm(head: Head): Head {
  return (ops, sequence, size) => head(ops, ops.biLstm(sequence, 'head.lstm', size).states, size);
}
