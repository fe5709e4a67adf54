import { openFloatSession } from '@coursepulse/inference/session';
import { OnnxGraph, type Port } from '@coursepulse/networks/onnx-graph';
import { minimiseAsync } from './lbfgs.js';
import { type Example, type LinearModel, type LogisticDesign, penalty } from './logistic.js';

export type DenseExample = Omit<Example, 'indices'>;

/** Enough to hide the cost of a call, and few enough to stay in the cache for both of their products. */
const ROWS_AT_ONCE = 512;

/** ONNX for the log-likelihood of some `rows`, and the loss's gradient. `targets` holds each row's weight at its label. */
function lossGraph({ features, classes }: LogisticDesign): Uint8Array {
  const graph = new OnnxGraph();
  const logs = graph.op('LogSoftmax', [graph.op('Gemm', ['rows', 'weights', 'bias'])], { axis: 1 });
  const shares = graph.op('ReduceSum', ['targets', graph.integers(1)]);
  const slopes = graph.op('Sub', [graph.op('Mul', [graph.op('Exp', [logs]), shares]), 'targets']);
  graph.ops('ReduceSum', [graph.op('Mul', ['targets', logs])], {}, ['likelihood']);
  graph.ops('Gemm', [slopes, 'rows'], { transA: 1 }, ['by_weight']);
  graph.ops('ReduceSum', [slopes, graph.integers(0)], {}, ['by_bias']);
  const port = (name: string, ...shape: Port[2]): Port => [name, 'FLOAT', shape];
  return graph.serialise(
    [
      port('rows', 'rows', features),
      port('targets', 'rows', classes),
      port('weights', features, classes),
      port('bias', classes),
    ],
    [port('likelihood', 1, 1), port('by_weight', classes, features), port('by_bias', 1, classes)],
  );
}

/** As `fitLogistic`, for rows that have every feature. ONNX Runtime does the matrix products. */
export async function fitDenseLogistic(
  examples: readonly DenseExample[],
  design: LogisticDesign,
): Promise<LinearModel> {
  const { features, classes } = design;
  const biasAt = features * classes;
  const session = await openFloatSession(lossGraph(design));
  const rows = new Float32Array(ROWS_AT_ONCE * features);

  const solution = await minimiseAsync(async (point, gradient) => {
    let total = penalty(design, point, gradient);
    const weights = { data: new Float32Array(point.subarray(0, biasAt)), shape: [features, classes] };
    const bias = { data: new Float32Array(point.subarray(biasAt)), shape: [classes] };
    for (let from = 0; from < examples.length; from += ROWS_AT_ONCE) {
      const block = examples.slice(from, from + ROWS_AT_ONCE);
      const targets = new Float32Array(block.length * classes);
      block.forEach(({ values, label, weight }, row) => {
        rows.set(values, row * features);
        targets[row * classes + label] = weight;
      });
      const { likelihood, by_weight, by_bias } = await session.run({
        rows: { data: rows.subarray(0, block.length * features), shape: [block.length, features] },
        targets: { data: targets, shape: [block.length, classes] },
        weights,
        bias,
      });
      total -= likelihood![0]!;
      for (let k = 0; k < classes; k++) {
        gradient[biasAt + k]! += by_bias![k]!;
        for (let i = 0; i < features; i++) gradient[i * classes + k]! += by_weight![k * features + i]!;
      }
    }
    return total;
  }, biasAt + classes);
  return { weights: solution.slice(0, biasAt), bias: solution.slice(biasAt) };
}
