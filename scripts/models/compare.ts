import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { program } from 'commander';
import { bundledPath, readSettings } from '@coursepulse/core';
import { Classifier, ModelDirectory } from '@coursepulse/inference';
import { ARCHITECTURES, usesWord2vec } from '@coursepulse/networks';
import type { Comparison } from '@coursepulse/training';
import { datasetIn } from './dataset.js';

const [data = '', work = ''] = program
  .description("Trains the paper's models on sentences-train, and prints their scores and speeds on sentences-test.")
  .argument('<data>', 'the data folder, laid out as in models/README.md')
  .argument('<work>', 'where the models are kept; those already there are not trained again')
  .option('--train-only <pattern>', 'train the models whose names match, and print no table')
  .parse().args;
const { trainOnly } = program.opts<{ trainOnly?: string }>();

const csv = (name: string): string => join(data, 'reviews', `${name}.csv`);
const MINILM = ['--encoder', 'sentence-transformers/all-MiniLM-L6-v2', '--epochs', '2'];
const BERT_BASE = ['--architecture', 'bert-bilstm-attention', '--encoder', 'google-bert/bert-base-uncased'];

const MODELS: [name: string, options: string[]][] = [
  ['base-fine-tuned', [...BERT_BASE, '--epochs', '2']],
  ['base-frozen', [...BERT_BASE, '--freeze', '--epochs', '4']],
  ...ARCHITECTURES.map((name): [string, string[]] => [
    name,
    ['--architecture', name, ...(usesWord2vec(name) ? ['--corpus', csv('reviews-train')] : MINILM)],
  ]),
];

function coursepulse(...args: string[]): string {
  const command = [bundledPath('apps/cli/bin/coursepulse.js'), ...args];
  return execFileSync(process.execPath, command, { encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] });
}

/** After a warm-up, over whole passes that take at least three seconds. */
async function sentencesPerSecond(folder: string, texts: string[]): Promise<number> {
  const classifier = await Classifier.open(ModelDirectory.read(folder), readSettings().COURSEPULSE_THREADS);
  await classifier.score(texts.slice(0, 300));
  const start = performance.now();
  let scored = 0;
  while (performance.now() - start < 3_000) scored += (await classifier.score(texts)).length;
  const rate = (1_000 * scored) / (performance.now() - start);
  await classifier.close();
  return Number(rate.toPrecision(2));
}

for (const [name, options] of MODELS) {
  if (existsSync(join(work, name, 'SHA256SUMS')) || !new RegExp(trainOnly ?? '').test(name)) continue;
  coursepulse('train', 'topic', csv('sentences-train'), ...options, '--out', join(work, name), '--no-activate');
}

if (trainOnly === undefined) {
  const texts = (await datasetIn(data)('reviews/sentences-test')).map(({ text }) => text);
  console.log('| model | accuracy | precision | recall | macro-F1 | sentences a second |\n|---|---|---|---|---|---|');
  for (const folder of [...MODELS.map(([name]) => join(work, name)), bundledPath('models', 'multitask')]) {
    const json = coursepulse('evaluate', 'topic', csv('sentences-test'), '--model', folder, '--json');
    const { accuracy, macro_f1, classes } = JSON.parse(json) as Comparison & { macro_f1: number };
    const real = classes.filter(({ support }) => support > 0);
    const mean = (key: 'precision' | 'recall'): number => real.reduce((sum, scores) => sum + scores[key], 0) / real.length;
    const figures = [accuracy, mean('precision'), mean('recall'), macro_f1].map((figure) => figure.toFixed(3));
    console.log(`| ${[folder.split('/').at(-1), ...figures, await sentencesPerSecond(folder, texts)].join(' | ')} |`);
  }
}
