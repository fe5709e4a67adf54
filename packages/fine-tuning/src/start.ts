import { deviation, rollups } from 'd3-array';
import { randomLcg, randomNormal } from 'd3-random';
import stopword from 'stopword';
import { FIRST_WORD, splitWords, type View, WINDOW, wordEncoder, type Words } from '@coursepulse/inference';
import {
  type BertConfig,
  loadPretrained,
  POSITION_TABLE,
  stack,
  usesWord2vec,
  type Weights,
  WORD_TABLE,
} from '@coursepulse/networks';
import { readWordVectors, trainWord2vec } from '@coursepulse/training';
import { UserError } from '@coursepulse/core';
import type { Job } from './job.js';

const [VECTOR_SIZE, MIN_COUNT, MAX_VOCABULARY] = [100, 2, 100_000];

/** The encoder that a job begins with. */
export interface Start {
  view: View;
  weights: Weights;
  bert?: BertConfig;
}

function commonWords(texts: string[]): string[] {
  return rollups(
    texts.flatMap(splitWords),
    (copies) => copies.length,
    (word) => word,
  )
    .filter(([, count]) => count >= MIN_COUNT)
    .sort(([, a], [, b]) => b - a)
    .slice(0, MAX_VOCABULARY)
    .map(([word]) => word);
}

async function word2vecStart({ examples, corpus = [], wordVectors, settings, seed }: Job): Promise<Start> {
  const texts = [...examples.filter(({ heldOut }) => !heldOut).map(({ text }) => text), ...corpus];
  const loaded = wordVectors === undefined ? undefined : await readWordVectors(wordVectors);
  const usable = [...(loaded?.keys() ?? [])].filter((word) => splitWords(word)[0] === word);
  const words: Words = {
    vocabulary: [...new Set([...usable, ...commonWords(texts)])],
    stopWords: settings.stopWords ? stopword.eng : [],
    spelling: settings.spelling,
  };
  if (words.vocabulary.length === 0)
    throw new UserError('No word occurs twice, so word2vec has nothing to learn from.');
  const rows = FIRST_WORD + words.vocabulary.length;

  let data: Float32Array;
  if (loaded) {
    // The marks, and words that the file lacks, start at random on the scale of the rest.
    const first = loaded.values().next().value!;
    const random = randomNormal.source(randomLcg(seed))(0, deviation(first) ?? 1);
    const vectorOf = (word = ''): Float32Array => loaded.get(word) ?? first.map(random);
    data = stack(Array.from({ length: rows }, (_, id) => vectorOf(words.vocabulary[id - FIRST_WORD])));
  } else data = trainWord2vec(texts.map(wordEncoder(words)), rows, VECTOR_SIZE, seed);
  return { view: { words }, weights: new Map([[WORD_TABLE, { shape: [rows, data.length / rows], data }]]) };
}

export async function startOf(job: Job): Promise<Start> {
  if (usesWord2vec(job.architecture)) return word2vecStart(job);
  const { config, weights, tokenizer } = await loadPretrained(job.encoder);
  const { data } = weights.get(POSITION_TABLE)!;
  if (data.length < WINDOW * config.width)
    throw new UserError(`The encoder must read at least ${WINDOW} tokens.`);
  weights.set(POSITION_TABLE, { shape: [WINDOW, config.width], data: data.slice(0, WINDOW * config.width) });
  return { view: { tokenizer }, weights, bert: config };
}
