import { RECURRENT_LAYERS, type RecurrentDesign } from '@coursepulse/networks';
import { dropout, type LstmState } from './fused.js';
import { linear, lstmLayer } from './layers.js';
import type { Parameters } from './parameters.js';
import { type Tensor, tf } from './runtime.js';
import type { Training } from './tensor-ops.js';

/**
 * The network that `exportRecurrent` exports, on inputs that run time first. `outputs` is [steps × batch, outputs], and
 * each row is from before that step. The output layer starts at zero.
 */
export function recurrent(
  parameters: Parameters,
  design: RecurrentDesign,
  inputs: { steps: number; answers: Float32Array; features: Float32Array; memory: Float32Array },
  training?: Training,
): { outputs: Tensor; next: Float32Array } {
  const { steps } = inputs;
  const batch = inputs.memory.length / (2 * design.units);
  let input: Tensor = tf.tensor(inputs.answers, [steps, batch, design.answers]);
  if (design.embedding) input = linear(parameters, input, RECURRENT_LAYERS.embedding, design.embedding);
  if (design.features)
    input = tf.concat([input, tf.tensor(inputs.features, [steps, batch, design.features])], 2);

  const [output, cell] = tf.split(tf.tensor(inputs.memory, [batch, 2 * design.units]), 2, 1) as [
    Tensor,
    Tensor,
  ];
  const state: LstmState = { output, cell, next: new Float32Array(0) };
  const states = lstmLayer(parameters, input, RECURRENT_LAYERS.lstm, design.units, state);
  const before = tf.reshape(tf.slice(tf.concat([tf.expandDims(output), states]), 0, steps), [
    -1,
    design.units,
  ]);
  const kept = training ? dropout(before, training.dropout, training.seed) : before;
  return {
    outputs: linear(parameters, kept, RECURRENT_LAYERS.output, design.outputs, () => 0),
    next: state.next,
  };
}
