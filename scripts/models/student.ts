import { join } from 'node:path';
import { mean, range } from 'd3-array';
import { EigenvalueDecomposition, Matrix } from 'ml-matrix';
import { readSettings } from '@coursepulse/core';
import { type Job, presetSettings } from '@coursepulse/fine-tuning/launch';
import { bundledFolder, Classifier, ModelDirectory, WINDOW } from '@coursepulse/inference';
import { loadPretrained, POSITION_TABLE, type Weight, WORD_TABLE } from '@coursepulse/networks';
import { SENTIMENT_OUTPUT } from '@coursepulse/sentiment/documents';
import { TOPIC_OUTPUT } from '@coursepulse/topics';
import type { Dataset } from './dataset.js';
import { lessons } from './lessons.js';
import { writePretrained } from './small-encoder.js';

const ARCHITECTURE = 'bert-bilstm-attention';
const [WIDTH, UNITS, RATE] = [96, 64, 4e-3];
/** The spread of the first word vectors. It sets how far a step at `RATE` moves them. */
const SPREAD = 0.5;

export function openTeacher(): Promise<Classifier> {
  return Classifier.open(ModelDirectory.read(bundledFolder()), readSettings().COURSEPULSE_THREADS);
}

/** The first `WIDTH` principal components of a table of word vectors, each of which is first given unit length. */
function narrowed({ shape: [rows = 0, width = 0], data }: Weight): Weight {
  const table = Matrix.from1DArray(rows, width, Array.from(data)).center('row').scale('row').center('column');
  const axes = new EigenvalueDecomposition(table.transpose().mmul(table), { assumeSymmetric: true }).eigenvectorMatrix;
  const values = Float32Array.from(table.mmul(axes.subMatrixColumn(range(width - WIDTH, width))).to1DArray());
  const scale = SPREAD / Math.sqrt(mean(values, (value) => value * value)!);
  return { shape: [rows, WIDTH], data: values.map((value) => value * scale) };
}

/** The job that distils the bundled encoder's outputs on review sentences into a BiLSTM over its own word vectors. */
export async function studentJob(dataset: Dataset): Promise<Job> {
  const teacher = await openTeacher();
  const { languages, threshold, precision } = teacher.manifest;
  const outputs = [TOPIC_OUTPUT, SENTIMENT_OUTPUT].map((name) => ({ name, labels: teacher.manifest.outputs.find((output) => output.name === name)!.labels }));
  const examples = await lessons(dataset, teacher, outputs).finally(() => teacher.close());

  const parent = await loadPretrained(bundledFolder());
  const encoder = join(readSettings().COURSEPULSE_CACHE, 'student');
  writePretrained(encoder, {
    config: { ...parent.config, width: WIDTH, layers: 0 },
    weights: new Map([
      [WORD_TABLE, narrowed(parent.weights.get(WORD_TABLE)!)],
      [POSITION_TABLE, { shape: [WINDOW, WIDTH], data: new Float32Array(WINDOW * WIDTH) }],
      ['embeddings.LayerNorm.weight', { shape: [WIDTH], data: new Float32Array(WIDTH).fill(SPREAD) }],
      ['embeddings.LayerNorm.bias', { shape: [WIDTH], data: new Float32Array(WIDTH) }],
    ]),
    tokenizer: ModelDirectory.read(bundledFolder()).file('tokenizer.json').toString(),
  });
  return {
    name: 'student',
    architecture: ARCHITECTURE,
    encoder,
    freeze: false,
    settings: { ...presetSettings('default', ARCHITECTURE, examples.length), epochs: 5, batchSize: 128, headSize: UNITS, learningRate: RATE, headLearningRate: RATE },
    seed: 1,
    outputs,
    examples,
    languages,
    threshold,
    precision,
    provenance: {
      encoder: `the word vectors of \`${teacher.networkVersion}\`, cut to ${WIDTH} principal components`,
      data: `The labelled review sentences of [its teacher](../multitask/README.md#training-data), which credits their sources; the other
sentences of \`reviews/reviews-train\` and \`posts/posts-train\`, model-labelled by the teacher; and synthetic variations on the labelled
sentences, model-labelled likewise.`,
    },
  };
}
