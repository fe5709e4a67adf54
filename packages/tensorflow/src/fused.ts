import { attributes, kernel, type Tensor, tf } from './runtime.js';

const T = attributes.float32('T');

/**
 * A function with its own gradient, which takes far fewer kernels than automatic differentiation would.
 * `forward` returns the value, then whatever `backward` needs.
 */
function differentiable(
  inputs: Tensor[],
  forward: () => [value: Tensor, ...saved: Tensor[]],
  backward: (dy: Tensor, saved: Tensor[]) => Tensor[],
): Tensor {
  return tf.customGrad((...args) => {
    const [value, ...saved] = forward();
    (args.at(-1) as (tensors: Tensor[]) => void)(saved);
    return { value, gradFunc: backward };
  })(...inputs);
}

export function layerNorm(x: Tensor, gain: Tensor, bias: Tensor, epsilon: number): Tensor {
  const rowMean = (values: Tensor): Tensor => tf.mean(values, -1, true);
  const columnSum = (values: Tensor): Tensor => tf.sum(tf.reshape(values, [-1, gain.size]), 0);
  return differentiable(
    [x, gain, bias],
    () => {
      const centred = tf.sub(x, rowMean(x));
      const scale = tf.rsqrt(tf.add(rowMean(tf.square(centred)), epsilon));
      const normal = tf.mul(centred, scale);
      return [tf.add(tf.mul(normal, gain), bias), normal, scale];
    },
    (dy, [normal, scale]) => {
      const inner = tf.mul(dy, gain);
      const along = tf.mul(normal!, rowMean(tf.mul(inner, normal!)));
      return [
        tf.mul(tf.sub(tf.sub(inner, rowMean(inner)), along), scale!),
        columnSum(tf.mul(dy, normal!)),
        columnSum(dy),
      ];
    },
  );
}

export function gelu(x: Tensor): Tensor {
  return differentiable(
    [x],
    () => {
      const below = tf.add(tf.mul(tf.erf(tf.mul(x, Math.SQRT1_2)), 0.5), 0.5);
      return [tf.mul(x, below), x, below];
    },
    (dy, [input, below]) => {
      const density = tf.mul(tf.exp(tf.mul(tf.square(input!), -0.5)), 1 / Math.sqrt(2 * Math.PI));
      return [tf.mul(dy, tf.add(below!, tf.mul(input!, density)))];
    },
  );
}

/** Where an LSTM starts. No gradient flows into it. */
export interface LstmState {
  output: Tensor;
  cell: Tensor;
  /** Is set to each row's last output and cell. */
  next: Float32Array;
}

/** An LSTM's output at each step of a [time, batch, features] input, from `state` or else from zeros. */
export function lstm(x: Tensor, weight: Tensor, bias: Tensor, state?: LstmState): Tensor {
  const [steps = 0, batch = 0] = x.shape;
  const units = bias.size / 4;
  const options = [T, attributes.flag('use_peephole', false)];
  const start = state ? [state.cell.dataSync(), state.output.dataSync()] : [];
  const argumentsFor = (input: Tensor): (Tensor | number)[] => {
    const [zeros, peephole] = [tf.zeros([batch, units]), tf.zeros([units])];
    const [cell, output] = start.map((values) => tf.tensor(values, [batch, units]));
    return [steps, input, cell ?? zeros, output ?? zeros, weight, peephole, peephole, peephole, bias];
  };
  return differentiable(
    [x, weight, bias],
    () => {
      const internals = kernel('BlockLSTMV2', options, argumentsFor(x), 7);
      const last = (all: Tensor): Tensor => tf.slice(all, steps - 1, 1);
      if (state) state.next = tf.concat([last(internals[6]!), last(internals[1]!)], 2).dataSync<'float32'>();
      return [internals.at(-1)!, x, ...internals];
    },
    (dy, [input, ...internals]) => {
      const inputs = [...argumentsFor(input!), ...internals, tf.zerosLike(dy), dy];
      const gradients = kernel('BlockLSTMGradV2', options, inputs, 8);
      return [gradients[0]!, gradients[3]!, gradients[7]!];
    },
  );
}

/** The same seed always drops the same values, so that a resumed run repeats an unbroken one. */
export function dropout(x: Tensor, rate: number, seed: [number, number]): Tensor {
  const keep = tf.tidy(() => {
    const [uniform] = kernel(
      'StatelessRandomUniform',
      [attributes.float32('dtype'), attributes.int32('T'), attributes.int32('Tseed')],
      [tf.tensor1d(x.shape, 'int32'), tf.tensor1d(seed, 'int32')],
    );
    return tf.div(tf.floor(tf.add(uniform!, 1 - rate)), 1 - rate);
  });
  return tf.mul(x, keep);
}

export function takeRows(matrix: Tensor, indices: number[]): Tensor {
  return differentiable(
    [matrix],
    () => [tf.gather(matrix, indices)],
    (dy) => [tf.unsortedSegmentSum(dy, indices, matrix.shape[0])],
  );
}
