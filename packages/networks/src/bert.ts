import type { Ops } from './ops.js';

export interface BertConfig {
  width: number;
  feedForward: number;
  heads: number;
  layers: number;
  epsilon: number;
}

export const WORD_TABLE = 'embeddings.word_embeddings.weight';
export const POSITION_TABLE = 'embeddings.position_embeddings.weight';

function block<T>(ops: Ops<T>, input: T, name: string, config: BertConfig): T {
  const addAndNorm = (x: T, residual: T, layer: string): T => {
    const projected = ops.dropout(ops.linear(x, `${layer}.dense`, config.width));
    return ops.layerNorm(ops.add(projected, residual), `${layer}.LayerNorm`, config.epsilon);
  };
  const self = `${name}.attention.self`;
  const attended = ops.selfAttention(input, [`${self}.query`, `${self}.key`, `${self}.value`], config.heads);
  const mixed = addAndNorm(attended, input, `${name}.attention.output`);
  const widened = ops.activate(ops.linear(mixed, `${name}.intermediate.dense`, config.feedForward), 'gelu');
  return addAndNorm(widened, mixed, `${name}.output`);
}

/** BERT's token vectors. `onLayer` sees them after each layer, counted from 1. */
export function bert<T>(ops: Ops<T>, config: BertConfig, onLayer?: (hidden: T, layer: number) => void): T {
  const embedded = ops.add(ops.words(WORD_TABLE), ops.positions(POSITION_TABLE));
  let hidden = ops.dropout(ops.layerNorm(embedded, 'embeddings.LayerNorm', config.epsilon));
  for (let layer = 0; layer < config.layers; layer++) {
    hidden = block(ops, hidden, `encoder.layer.${layer}`, config);
    onLayer?.(hidden, layer + 1);
  }
  return hidden;
}
