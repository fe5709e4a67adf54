import { readSafetensors } from '@coursepulse/inference';
import { OnnxGraph } from './onnx-graph.js';

export interface BertConfig {
  hidden_size: number;
  num_attention_heads: number;
  num_hidden_layers: number;
  layer_norm_eps: number;
}

/** Without VNNI, x86 adds pairs of int8 products in 16 bits. Seven-bit weights can never overflow that. */
const WEIGHT_LIMIT = 63;

function quantiseRows(
  matrix: Float32Array,
  width: number,
  limit: number,
): { codes: Int8Array; scales: Float32Array } {
  const scales = Float32Array.from(
    { length: matrix.length / width },
    (_, row) =>
      matrix
        .subarray(row * width, (row + 1) * width)
        .reduce((most, value) => Math.max(most, Math.abs(value)), 1e-12) / limit,
  );
  return {
    scales,
    codes: Int8Array.from(matrix, (value, i) => Math.round(value / scales[Math.floor(i / width)]!)),
  };
}

/**
 * A BERT encoder as int8 ONNX, from `tokens` and `positions` to the token vectors of its `last` and
 * `middle` layers. It takes no padding, and scales activations for each token.
 * The usual dynamic quantisation takes one scale for the whole batch, which
 * makes a label depend on its batch-mates.
 */
export function exportEncoder(weightsFile: Buffer, config: BertConfig): Uint8Array {
  const { tensor } = readSafetensors(weightsFile);
  const read = (...names: string[]): Float32Array =>
    Float32Array.from(names.flatMap((name) => [...tensor(name, 'F32').data]));
  const { hidden_size: size, layer_norm_eps: epsilon } = config;
  const graph = new OnnxGraph();
  const step = graph.constant(Float32Array.of(1 / 127), []);
  const zero = graph.constant(Uint8Array.of(128), []);

  /** Several layers that share an input are stacked into one product. */
  function linear(input: string, ...layers: string[]): string {
    const matrix = read(...layers.map((layer) => `${layer}.weight`));
    const bias = read(...layers.map((layer) => `${layer}.bias`));
    const width = matrix.length / bias.length;
    const { codes, scales } = quantiseRows(matrix, width, WEIGHT_LIMIT);
    const transposed = codes.map((_, i) => codes[(i % bias.length) * width + Math.floor(i / bias.length)]!);

    const lowest = graph.op('ReduceMin', [input], { axes: [-1] });
    const range = graph.op('Max', [
      graph.op('ReduceMax', [input], { axes: [-1] }),
      graph.op('Neg', [lowest]),
    ]);
    const quantised = graph.op('QuantizeLinear', [graph.op('Div', [input, range]), step, zero]);
    const weights = graph.constant(transposed, [width, bias.length]);
    const product = graph.op('MatMulIntegerToFloat', [
      quantised,
      weights,
      step,
      graph.constant(scales),
      zero,
    ]);
    return graph.op('Add', [graph.op('Mul', [product, range]), graph.constant(bias)]);
  }

  function addAndNorm(a: string, b: string, layer: string): string {
    const [gain, bias] = [read(`${layer}.weight`), read(`${layer}.bias`)];
    return graph.op(
      'LayerNormalization',
      [graph.op('Add', [a, b]), graph.constant(gain), graph.constant(bias)],
      {
        epsilon,
      },
    );
  }

  const words = quantiseRows(tensor('embeddings.word_embeddings.weight', 'F32').data, size, 127);
  const codes = graph.op('Gather', [graph.constant(words.codes, [words.scales.length, size]), 'tokens']);
  const scales = graph.op('Gather', [graph.constant(words.scales, [words.scales.length, 1]), 'tokens']);
  const segment = read('embeddings.token_type_embeddings.weight');
  const places = read('embeddings.position_embeddings.weight').map((value, i) => value + segment[i % size]!);
  let hidden = addAndNorm(
    graph.op('Mul', [graph.op('Cast', [codes], { to: 1 }), scales]),
    graph.op('Gather', [graph.constant(places, [places.length / size, size]), 'positions']),
    'embeddings.LayerNorm',
  );

  for (let index = 0; index < config.num_hidden_layers; index++) {
    const layer = `encoder.layer.${index}`;
    const roles = ['query', 'key', 'value'].map((role) => `${layer}.attention.self.${role}`);
    const projections = graph.ops('Split', [linear(hidden, ...roles)], { axis: 2 }, roles);
    const attended = graph.op('MultiHeadAttention', projections, { num_heads: config.num_attention_heads });
    hidden = addAndNorm(
      linear(attended, `${layer}.attention.output.dense`),
      hidden,
      `${layer}.attention.output.LayerNorm`,
    );
    const widened = graph.op('Gelu', [linear(hidden, `${layer}.intermediate.dense`)]);
    hidden = addAndNorm(linear(widened, `${layer}.output.dense`), hidden, `${layer}.output.LayerNorm`);
    if (index + 1 === config.num_hidden_layers / 2) graph.ops('Identity', [hidden], {}, ['middle']);
  }

  graph.ops('Identity', [hidden], {}, ['last']);
  return graph.serialise(
    [
      ['tokens', 'INT32', ['batch', 'length']],
      ['positions', 'INT32', ['length']],
    ],
    ['last', 'middle'].map((name) => [name, 'FLOAT', ['batch', 'length', size]]),
  );
}
