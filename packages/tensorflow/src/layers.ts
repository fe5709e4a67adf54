import { lstm, type LstmState } from './fused.js';
import type { Parameters } from './parameters.js';
import { type Tensor, tf } from './runtime.js';

export function linear(
  parameters: Parameters,
  x: Tensor,
  name: string,
  outputs: number,
  initial?: () => number,
): Tensor {
  const inputs = x.shape.at(-1)!;
  const weight = parameters.get(`${name}.weight`, [outputs, inputs], initial);
  const bias = parameters.get(`${name}.bias`, [outputs], () => 0);
  const product = tf.add(tf.matMul(tf.reshape(x, [-1, inputs]), weight, false, true), bias);
  return tf.reshape(product, [...x.shape.slice(0, -1), outputs]);
}

/** `x` is [time, batch, features]. */
export function lstmLayer(
  parameters: Parameters,
  x: Tensor,
  name: string,
  units: number,
  state?: LstmState,
): Tensor {
  return lstm(
    x,
    parameters.get(`${name}.weight`, [x.shape[2]! + units, 4 * units]),
    // The forget gate starts open.
    parameters.get(`${name}.bias`, [4 * units], (i) => Number(Math.floor(i / units) === 1)),
    state,
  );
}
