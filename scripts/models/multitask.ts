import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { bundledPath, readSettings } from '@coursepulse/core';
import { type Job, type JobExample, presetSettings } from '@coursepulse/fine-tuning/launch';
import type { Output } from '@coursepulse/inference';
import { loadPretrained } from '@coursepulse/networks';
import { ENGLISH } from '@coursepulse/text';
import { DEFAULT_THRESHOLD } from '@coursepulse/topics';
import type { Dataset } from './dataset.js';
import { multitaskExamples } from './multitask-examples.js';
import { writeSmallEncoder } from './small-encoder.js';

const PARENT = 'sentence-transformers/all-MiniLM-L6-v2';
const LAYERS = 4;

function outputsOf(examples: JobExample[]): Output[] {
  const labels = new Map<string, Set<string>>();
  for (const [name, label] of examples.flatMap((example) => Object.entries(example.labels))) {
    labels.set(name, (labels.get(name) ?? new Set<string>()).add(label));
  }
  return [...labels].map(([name, found]) => ({ name, labels: [...found].sort() }));
}

/** The job that trains the bundled encoder. */
export async function multitaskJob(dataset: Dataset): Promise<Job> {
  const examples = await multitaskExamples(dataset);
  const encoder = join(readSettings().COURSEPULSE_CACHE, 'small-encoder');
  // General tweets are full of names that education's text never needs.
  const texts = examples.filter(({ heldOut, labels }, i) => !heldOut && (!labels.tweet_sentiment || i % 3 === 0));
  await writeSmallEncoder(encoder, await loadPretrained(PARENT), LAYERS, texts.map(({ text }) => text));
  return {
    name: 'multitask',
    architecture: 'bert',
    encoder,
    freeze: false,
    settings: { ...presetSettings('default', 'bert', examples.length), epochs: 3, learningRate: 1.4e-4 },
    seed: 1,
    outputs: outputsOf(examples),
    examples,
    languages: [ENGLISH],
    threshold: DEFAULT_THRESHOLD,
    precision: 'int8',
    provenance: {
      encoder: `the first ${LAYERS} layers of [${PARENT}](https://huggingface.co/${PARENT}) (Apache-2.0), with a smaller vocabulary`,
      data: readFileSync(bundledPath('training-data', 'sources.md'), 'utf8').trim(),
    },
  };
}
