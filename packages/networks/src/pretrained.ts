import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '@coursepulse/core';
import {
  CLASSIFIER_FORMAT,
  type ClassifierManifest,
  ModelDirectory,
  readSafetensors,
} from '@coursepulse/inference';
import { SUBJECT_ALIAS } from '@coursepulse/text';
import type { Design } from './architectures.js';
import { type BertConfig, POSITION_TABLE } from './bert.js';
import { modelFolder } from './hub.js';
import { encoderWeights } from './onnx-weights.js';
import type { Weights } from './ops.js';

export interface Pretrained {
  config: BertConfig;
  weights: Weights;
  /** The text of its `tokenizer.json`. */
  tokenizer: string;
}

const FILES = ['config.json', 'tokenizer.json', 'model.safetensors'];
const FAMILIES = ['bert', 'distilbert', 'roberta', 'xlm-roberta'];
const SEGMENT_TABLE = 'embeddings.token_type_embeddings.weight';

/** The families differ in what they call the same weights. */
const RENAMES: [RegExp, string][] = [
  [/^(?:bert|distilbert|roberta)\./, ''],
  [/\.gamma$/, '.weight'],
  [/\.beta$/, '.bias'],
  [/^transformer\./, 'encoder.'],
  [/q_lin/, 'self.query'],
  [/k_lin/, 'self.key'],
  [/v_lin/, 'self.value'],
  [/out_lin/, 'output.dense'],
  [/sa_layer_norm/, 'attention.output.LayerNorm'],
  [/ffn\.lin1/, 'intermediate.dense'],
  [/ffn\.lin2/, 'output.dense'],
  [/output_layer_norm/, 'output.LayerNorm'],
];

function readConfig(json: Record<string, unknown>): BertConfig {
  const family = String(json.model_type);
  if (!FAMILIES.includes(family))
    throw new Error(`its type is ${family}, and not one of ${FAMILIES.join(', ')}`);
  if ((json.hidden_act ?? json.activation) !== 'gelu') throw new Error('its activation is not gelu');
  if ((json.position_embedding_type ?? 'absolute') !== 'absolute')
    throw new Error('its positions are relative');
  return {
    width: Number(json.hidden_size ?? json.dim),
    feedForward: Number(json.intermediate_size ?? json.hidden_dim),
    heads: Number(json.num_attention_heads ?? json.n_heads),
    layers: Number(json.num_hidden_layers ?? json.n_layers),
    epsilon: Number(json.layer_norm_eps ?? 1e-12),
  };
}

function readHuggingFace(folder: string): Pretrained {
  const read = (file: string): Buffer => {
    if (existsSync(join(folder, file))) return readFileSync(join(folder, file));
    throw new Error(`${file} is missing`);
  };
  const json = JSON.parse(read('config.json').toString()) as Record<string, unknown>;
  const config = readConfig(json);
  const { names, tensor } = readSafetensors(read('model.safetensors'));
  const weights: Weights = new Map();
  for (const original of names) {
    const name = RENAMES.reduce((text, [from, to]) => text.replace(from, to), original);
    if (/^(?:embeddings|encoder)\..*\.(?:weight|bias)$/.test(name))
      weights.set(name, tensor(original, 'F32'));
  }

  // RoBERTa counts positions from 2. Every token is in the first segment, so its vector joins the positions'.
  const table = weights.get(POSITION_TABLE);
  if (!table) throw new Error(`model.safetensors lacks ${POSITION_TABLE}`);
  const segment = weights.get(SEGMENT_TABLE)?.data;
  const data = table.data
    .subarray(String(json.model_type).endsWith('roberta') ? 2 * config.width : 0)
    .map((value, i) => value + (segment?.[i % config.width] ?? 0));
  weights
    .set(POSITION_TABLE, { shape: [data.length / config.width, config.width], data })
    .delete(SEGMENT_TABLE);
  return { config, weights, tokenizer: read('tokenizer.json').toString() };
}

function readTrained(directory: ModelDirectory): Pretrained {
  const { design } = directory.manifest(CLASSIFIER_FORMAT) as ClassifierManifest;
  const config = (design as Design).bert;
  if (!config) throw directory.fault('it is a word2vec model, and has no BERT encoder');
  const json = JSON.parse(directory.file('tokenizer.json').toString()) as {
    normalizer?: { normalizers?: { content?: string }[] } | null;
  };
  // A user's taxonomy may turn on the subject, so a new model must see it.
  if (json.normalizer)
    json.normalizer.normalizers &&= json.normalizer.normalizers.filter(
      ({ content }) => content !== SUBJECT_ALIAS,
    );
  return { config, weights: encoderWeights(directory.file('model.onnx')), tokenizer: JSON.stringify(json) };
}

/** A BERT-family encoder, from a Hugging Face name or folder, or from a model that coursepulse trained. */
export async function loadPretrained(source: string): Promise<Pretrained> {
  const folder = await modelFolder(source, FILES);
  if (existsSync(join(folder, 'manifest.json'))) return readTrained(ModelDirectory.read(folder));
  try {
    return readHuggingFace(folder);
  } catch (error) {
    throw new UserError(`Cannot use the encoder ${source}: ${(error as Error).message}.`);
  }
}
