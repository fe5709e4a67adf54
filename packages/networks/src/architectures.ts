import { bert, type BertConfig, WORD_TABLE } from './bert.js';
import { afterBiLstm, afterConvolution, biLstm, biLstmAttention, cnn, type Head, mean } from './heads.js';
import type { Ops } from './ops.js';

/** The paper's eleven models, each named for its encoder and then its head. */
const HEADS = {
  bert: mean,
  'bert-cnn': cnn,
  'bert-bilstm': biLstm,
  'bert-cnn-bilstm': afterConvolution(biLstm),
  'bert-bilstm-attention': biLstmAttention,
  'word2vec-textcnn': cnn,
  'word2vec-bilstm': biLstm,
  'word2vec-crnn': afterConvolution(biLstm),
  'word2vec-crnn-attention': afterConvolution(biLstmAttention),
  'word2vec-bilstm-cnn': afterBiLstm(cnn),
  'word2vec-bilstm-attention': biLstmAttention,
} satisfies Record<string, Head>;

export type Architecture = keyof typeof HEADS;
export const ARCHITECTURES = Object.keys(HEADS) as Architecture[];

export interface Design {
  architecture: Architecture;
  /** Absent for word2vec. */
  bert?: BertConfig;
  headSize: number;
  logits: number;
}

export function usesWord2vec(architecture: Architecture): boolean {
  return architecture.startsWith('word2vec');
}

/** Head weights are new to a job. The others are pretrained. */
export function isHeadWeight(name: string): boolean {
  return name.startsWith('head.');
}

export function encode<T>(ops: Ops<T>, design: Design): T {
  return design.bert ? bert(ops, design.bert) : ops.dropout(ops.words(WORD_TABLE));
}

export function classify<T>(ops: Ops<T>, encoded: T, design: Design): T {
  const features = HEADS[design.architecture](ops, encoded, design.headSize);
  return ops.linear(ops.dropout(features), 'head.output', design.logits);
}
