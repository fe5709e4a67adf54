import type { Precision } from '@coursepulse/inference';
import { quantiseRows, stack, transpose } from './matrices.js';
import type { OnnxGraph } from './onnx-graph.js';
import { LSTM_DIRECTIONS, type Ops, type Weight, type Weights } from './ops.js';

/** Without VNNI, x86 adds pairs of int8 products in 16 bits. Seven-bit weights can never overflow that. */
const WEIGHT_LIMIT = 63;
/** Where ONNX's gates (input, output, forget, cell) lie in ours. */
const GATES = [0, 3, 1, 2];
const ACTIVATIONS = { gelu: 'Gelu', relu: 'Relu', tanh: 'Tanh' };

/** The input weights, recurrent weights and biases of ONNX's LSTM, with a layer for each direction. */
export function lstmConstants(graph: OnnxGraph, weights: Weights, layers: string[], units: number): string[] {
  const inputs = weights.get(`${layers[0]}.weight`)!.shape[0]! - units;
  const reorder = (gates: Float32Array): Float32Array =>
    stack(GATES.map((gate) => gates.subarray((gate * gates.length) / 4, ((gate + 1) * gates.length) / 4)));
  const matrix = (from: number, rows: number): string => {
    const parts = layers.map((layer) => {
      const { data } = weights.get(`${layer}.weight`)!;
      return reorder(transpose(data.subarray(from * 4 * units, (from + rows) * 4 * units), 4 * units));
    });
    return graph.constant(stack(parts), [layers.length, 4 * units, rows]);
  };
  const biases = layers.flatMap((layer) => [
    reorder(weights.get(`${layer}.bias`)!.data),
    new Float32Array(4 * units),
  ]);
  return [
    matrix(0, inputs),
    matrix(inputs, units),
    graph.constant(stack(biases), [layers.length, 8 * units]),
  ];
}

/**
 * Writes a network into an ONNX graph whose inputs are `tokens` and `positions`. It takes no padding, and at int8
 * it scales activations for each token. The usual dynamic quantisation takes one scale for the whole batch, which
 * makes a label depend on its batch-mates.
 */
export class OnnxOps implements Ops<string> {
  private readonly int8?: { step: string; zero: string };

  constructor(
    private readonly graph: OnnxGraph,
    private readonly weights: Weights,
    precision: Precision,
  ) {
    if (precision === 'int8') {
      this.int8 = {
        step: graph.constant(Float32Array.of(1 / 127), []),
        zero: graph.constant(Uint8Array.of(128), []),
      };
    }
  }

  words(table: string): string {
    const { graph } = this;
    if (!this.int8) return graph.op('Gather', [this.stored(table), 'tokens']);
    const { data, shape } = this.weight(table);
    const { codes, scales } = quantiseRows(data, shape[1]!, 127);
    const rows = graph.op('Gather', [graph.constant(codes, shape, table), 'tokens']);
    const scale = graph.op('Gather', [
      graph.constant(scales, [scales.length, 1], `${table}:scales`),
      'tokens',
    ]);
    return graph.op('Mul', [graph.op('Cast', [rows], { to: 1 }), scale]);
  }

  positions(table: string): string {
    return this.graph.op('Gather', [this.stored(table), 'positions']);
  }

  linear(x: string, name: string): string {
    return this.product(x, [name]);
  }

  layerNorm(x: string, name: string, epsilon: number): string {
    const inputs = [x, this.stored(`${name}.weight`), this.stored(`${name}.bias`)];
    return this.graph.op('LayerNormalization', inputs, { epsilon });
  }

  activate(x: string, by: keyof typeof ACTIVATIONS): string {
    return this.graph.op(ACTIVATIONS[by], [x]);
  }

  add(a: string, b: string): string {
    return this.graph.op('Add', [a, b]);
  }

  concat(parts: string[]): string {
    return this.graph.op('Concat', parts, { axis: -1 });
  }

  neighbour(sequence: string, offset: number): string {
    const { graph } = this;
    const [before, after] = [Math.max(-offset, 0), Math.max(offset, 0)];
    const padded = graph.op('Pad', [sequence, graph.integers(0, before, 0, 0, after, 0)]);
    return graph.op('Slice', [
      padded,
      graph.integers(after),
      graph.integers(-before || 2 ** 31),
      graph.integers(1),
    ]);
  }

  selfAttention(sequence: string, layers: string[], heads: number): string {
    const projections = this.graph.ops('Split', [this.product(sequence, layers)], { axis: 2 }, layers);
    return this.graph.op('MultiHeadAttention', projections, { num_heads: heads });
  }

  biLstm(sequence: string, name: string, units: number): { states: string; ends: string } {
    const { graph } = this;
    const layers = LSTM_DIRECTIONS.map((direction) => `${name}.${direction}`);
    const [states, ends] = graph.ops(
      'LSTM',
      [
        graph.op('Transpose', [sequence], { perm: [1, 0, 2] }),
        ...lstmConstants(graph, this.weights, layers, units),
      ],
      { direction: 'bidirectional', hidden_size: units },
      [`${name}.states`, `${name}.ends`],
    );
    const batchFirst = (x: string, perm: number[], shape: number[]): string =>
      graph.op('Reshape', [graph.op('Transpose', [x], { perm }), graph.integers(...shape)]);
    return {
      states: batchFirst(states!, [2, 0, 1, 3], [0, 0, -1]),
      ends: batchFirst(ends!, [1, 0, 2], [0, -1]),
    };
  }

  attend(sequence: string, query: string): string {
    const { graph } = this;
    const scores = graph.op('MatMul', [sequence, graph.op('Unsqueeze', [query, graph.integers(2)])]);
    const shares = graph.op('Softmax', [graph.op('Transpose', [scores], { perm: [0, 2, 1] })], { axis: -1 });
    return graph.op('Squeeze', [graph.op('MatMul', [shares, sequence]), graph.integers(1)]);
  }

  /** `ReduceMean` would add in another order when the batch has one row. */
  pool(sequence: string, by: 'mean' | 'max'): string {
    const tokensLast = this.graph.op('Transpose', [sequence], { perm: [0, 2, 1] });
    return this.graph.op('Flatten', [
      this.graph.op(by === 'mean' ? 'GlobalAveragePool' : 'GlobalMaxPool', [tokensLast]),
    ]);
  }

  dropout(x: string): string {
    return x;
  }

  /** Layers that share an input are stacked into one product. The small last layer is never quantised. */
  private product(x: string, layers: string[]): string {
    const { graph } = this;
    const [matrix, bias] = ['weight', 'bias'].map((part) => {
      const names = layers.map((layer) => `${layer}.${part}`);
      return { name: names.join('+'), data: stack(names.map((name) => this.weight(name).data)) };
    }) as [{ name: string; data: Float32Array }, { name: string; data: Float32Array }];
    const shape = [matrix.data.length / bias.data.length, bias.data.length];
    const addBias = (sum: string): string =>
      graph.op('Add', [sum, graph.constant(bias.data, undefined, bias.name)]);
    if (!this.int8 || layers[0] === 'head.output') {
      const weights = graph.constant(transpose(matrix.data, shape[0]!), shape, `${matrix.name}:transposed`);
      return addBias(graph.op('MatMul', [x, weights]));
    }

    const { step, zero } = this.int8;
    const { codes, scales } = quantiseRows(matrix.data, shape[0]!, WEIGHT_LIMIT);
    const lowest = graph.op('ReduceMin', [x], { axes: [-1] });
    const range = graph.op('Max', [graph.op('ReduceMax', [x], { axes: [-1] }), graph.op('Neg', [lowest])]);
    const product = graph.op('MatMulIntegerToFloat', [
      graph.op('QuantizeLinear', [graph.op('Div', [x, range]), step, zero]),
      graph.constant(transpose(codes, shape[0]!), shape, `${matrix.name}:transposed`),
      step,
      graph.constant(scales, undefined, `${matrix.name}:scales`),
      zero,
    ]);
    return addBias(graph.op('Mul', [product, range]));
  }

  private stored(name: string): string {
    const { data, shape } = this.weight(name);
    return this.graph.constant(data, shape, name);
  }

  private weight(name: string): Weight {
    const weight = this.weights.get(name);
    if (!weight) throw new Error(`The network has no weight named ${name}.`);
    return weight;
  }
}
