import { OnnxGraph, type Port } from './onnx-graph.js';
import { lstmConstants, OnnxOps } from './onnx-ops.js';
import type { Weights } from './ops.js';

/** The widths of an LSTM that reads sparse `answers`, through a linear embedding unless that is 0, and dense `features`. */
export interface RecurrentDesign {
  answers: number;
  embedding: number;
  features: number;
  units: number;
  outputs: number;
}

export const RECURRENT_LAYERS = { embedding: 'head.embedding', lstm: 'head.lstm', output: 'head.output' };

/**
 * ONNX that takes steps from a `memory`, which is each row's output and cell. It gives the `outputs` before the first
 * step and after each, and the `next` memory.
 */
export function exportRecurrent(design: RecurrentDesign, weights: Weights): Uint8Array {
  const graph = new OnnxGraph();
  const ops = new OnnxOps(graph, weights, 'fp32');
  const { embedding, lstm, output } = RECURRENT_LAYERS;
  const input = ops.concat([design.embedding ? ops.linear('answers', embedding) : 'answers', 'features']);
  const [before, cell] = graph.ops('Split', ['memory'], { axis: 2 }, ['before', 'cell']);
  const [states, ...last] = graph.ops(
    'LSTM',
    [input, ...lstmConstants(graph, weights, [lstm], design.units), '', before!, cell!],
    { hidden_size: design.units },
    ['states', 'last', 'last_cell'],
  );
  const all = graph.op('Concat', [before!, graph.op('Squeeze', [states!, graph.integers(1)])], { axis: 0 });
  graph.ops('Identity', [ops.linear(all, output)], {}, ['outputs']);
  graph.ops('Concat', last, { axis: 2 }, ['next']);
  const port = (name: string, steps: string | number, width: number): Port => [
    name,
    'FLOAT',
    [steps, 'batch', width],
  ];
  return graph.serialise(
    [
      port('answers', 'steps', design.answers),
      port('features', 'steps', design.features),
      port('memory', 1, 2 * design.units),
    ],
    [port('outputs', 'states', design.outputs), port('next', 1, 2 * design.units)],
  );
}
