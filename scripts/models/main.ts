import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { program } from 'commander';
import Papa from 'papaparse';
import { bundledPath, readSettings } from '@coursepulse/core';
import { Encoder } from '@coursepulse/inference';
import { trainScorer } from '@coursepulse/sentiment';
import { cleanText, detectLanguage, ENGLISH } from '@coursepulse/text';
import { trainTopicHead } from '@coursepulse/topics';
import { type BertConfig, exportEncoder } from './export-encoder.js';
import { type Dataset, examplesFor, RECIPES } from './sentiment-recipes.js';

const ENCODER = 'sentence-transformers/all-MiniLM-L6-v2';

async function download(path: string): Promise<Buffer> {
  const file = await fetch(`https://huggingface.co/${ENCODER}/resolve/main/${path}`);
  if (!file.ok) throw new Error(`Cannot download ${path} of ${ENCODER}: HTTP ${file.status}.`);
  return Buffer.from(await file.arrayBuffer());
}

async function save(path: string, bytes: Uint8Array): Promise<void> {
  await writeFile(bundledPath('models', path), bytes);
  console.error(`Wrote models/${path}`);
}

const [folder = ''] = program
  .description('Rebuilds every file under models/.')
  .argument('<folder>', 'the training data, laid out as in models/README.md')
  .option('--skip-sentiment', 'rebuild only the encoder and the topic head')
  .parse().args;

const dataset: Dataset = async (path) =>
  Papa.parse<Record<string, string>>(await readFile(join(folder, `${path}.csv`), 'utf8'), {
    header: true,
    skipEmptyLines: true,
  })
    .data.map((row) => ({ ...row, text: cleanText(row.text ?? '') }))
    .filter(({ text }) => detectLanguage(text) === ENGLISH);

await mkdir(bundledPath('models', 'encoder'), { recursive: true });
const config = JSON.parse((await download('config.json')).toString()) as BertConfig;
await save('encoder/model.onnx', exportEncoder(await download('model.safetensors'), config));
await save('encoder/tokenizer.json', await download('tokenizer.json'));

const encoder = new Encoder(readSettings().COURSEPULSE_THREADS);
const sentences = await dataset('reviews/sentences-train');
const head = await trainTopicHead(
  encoder,
  sentences.map(({ text = '', topic = '' }) => ({ text, topic })),
);
await encoder.close();
await save('topic.safetensors', head.file);
console.error(`Topic macro-F1 on held-out sentences: ${head.heldOutF1?.toFixed(3)}`);

for (const [kind, recipe] of program.opts().skipSentiment ? [] : Object.entries(RECIPES)) {
  await save(`sentiment-${kind}.safetensors`, trainScorer(await examplesFor(recipe, dataset), recipe.c));
}
