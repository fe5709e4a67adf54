import { appendFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { range } from 'd3-array';
import { readSettings } from '@coursepulse/core';
import type { JobExample } from '@coursepulse/fine-tuning/launch';
import { type Classifier, type Output, round } from '@coursepulse/inference';
import { splitSentences } from '@coursepulse/text';
import type { Dataset } from './dataset.js';
import { digestOf } from './extra-labels.js';
import { multitaskExamples } from './multitask-examples.js';
import { variationsOf } from './variations.js';

const VARIATIONS = 180_000;
/** The teacher's share of the target of a sentence that has a label. */
const TEACHERS_SHARE = 0.5;
const TEXTS_AT_ONCE = 10_000;

type Shares = Record<string, number[]>;

/** The teacher's probabilities. They take longer than the training, so they are kept in the cache. */
async function taught(teacher: Classifier, outputs: Output[], texts: string[]): Promise<Map<string, Shares>> {
  const { COURSEPULSE_CACHE: cache } = readSettings();
  const file = join(cache, `${teacher.networkVersion}.jsonl`);
  mkdirSync(cache, { recursive: true });
  const lines = existsSync(file) ? readFileSync(file, 'utf8').split('\n').slice(0, -1) : [];
  const known = new Map(lines.map((line) => JSON.parse(line) as [string, Shares]));
  const missing = texts.filter((text) => !known.has(text));
  for (const from of range(0, missing.length, TEXTS_AT_ONCE)) {
    const some = missing.slice(from, from + TEXTS_AT_ONCE);
    const entries = (await teacher.score(some)).map((scores, i): [string, Shares] => [some[i]!, Object.fromEntries(outputs.map(({ name }) => [name, Array.from(scores[name]!, round)]))]);
    appendFileSync(file, entries.map((entry) => `${JSON.stringify(entry)}\n`).join(''));
    for (const [text, shares] of entries) known.set(text, shares);
  }
  return known;
}

/** The student's examples: the labelled sentences, the other sentences of the training files, and variations on them. */
export async function lessons(dataset: Dataset, teacher: Classifier, outputs: Output[]): Promise<JobExample[]> {
  const labelled = (await multitaskExamples(dataset)).filter(({ labels }) => outputs[0]!.name in labels);
  const heldOut = labelled.filter((example) => example.heldOut);
  const given = labelled.filter((example) => !example.heldOut);
  const documents = [...(await dataset('reviews/reviews-train')), ...(await dataset('posts/posts-train'))];
  const sentences = documents.flatMap(({ text }) => splitSentences(text).map((span) => span.text));
  const variations = variationsOf(given.map(({ text }) => text), VARIATIONS);
  const taken = new Set(labelled.map(({ text }) => digestOf(text)));
  const others = [...new Set([...sentences, ...variations])].filter((text) => !taken.has(digestOf(text)));

  const said = await taught(teacher, outputs, [...given.map(({ text }) => text), ...others]);
  const blended = ({ text, labels }: JobExample): Shares =>
    Object.fromEntries(outputs.map(({ name, labels: names }) => [name, said.get(text)![name]!.map((p, k) => TEACHERS_SHARE * p + (1 - TEACHERS_SHARE) * Number(names[k] === labels[name]))]));
  return [
    ...heldOut,
    ...given.map((example) => ({ text: example.text, labels: {}, shares: blended(example), repeats: 2 })),
    ...others.map((text) => ({ text, labels: {}, shares: said.get(text)! })),
  ];
}
