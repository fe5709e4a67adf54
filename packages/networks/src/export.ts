import type { Precision } from '@coursepulse/inference';
import { classify, type Design, encode } from './architectures.js';
import { bert, type BertConfig } from './bert.js';
import { OnnxGraph, type Port } from './onnx-graph.js';
import { OnnxOps } from './onnx-ops.js';
import type { Weights } from './ops.js';

const TOKENS: Port = ['tokens', 'INT32', ['batch', 'length']];
const POSITIONS: Port = ['positions', 'INT32', ['length']];

/** ONNX from token ids to `logits`. */
export function exportClassifier(design: Design, weights: Weights, precision: Precision): Uint8Array {
  const graph = new OnnxGraph();
  const ops = new OnnxOps(graph, weights, precision);
  graph.ops('Identity', [classify(ops, encode(ops, design), design)], {}, ['logits']);
  return graph.serialise(design.bert ? [TOKENS, POSITIONS] : [TOKENS], [
    ['logits', 'FLOAT', ['batch', design.logits]],
  ]);
}

/**
 * Int8 ONNX from token ids to the token vectors of the `last` and `middle` layers. Users' quick heads name these
 * exact bytes, so its constants stay numbered.
 */
export function exportEncoder(config: BertConfig, weights: Weights): Uint8Array {
  const graph = new OnnxGraph('numbered');
  const last = bert(new OnnxOps(graph, weights, 'int8'), config, (hidden, layer) => {
    if (layer === config.layers / 2) graph.ops('Identity', [hidden], {}, ['middle']);
  });
  graph.ops('Identity', [last], {}, ['last']);
  return graph.serialise(
    [TOKENS, POSITIONS],
    ['last', 'middle'].map((name) => [name, 'FLOAT', ['batch', 'length', config.width]]),
  );
}
