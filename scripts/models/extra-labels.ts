import { hash } from 'node:crypto';
import { bundledPath } from '@coursepulse/core';
import { type DataRow, readCsv } from './dataset.js';

/** Names a text without holding it. Only letters and digits count, so that it outlasts changes to cleaning. */
export function digestOf(text: string): string {
  return hash('sha256', text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, '')).slice(0, 12);
}

/** Joins a file of `training-data/`, which holds labels by digest, to the texts that they were given to. */
export async function withLabels(name: string, texts: string[]): Promise<DataRow[]> {
  const byDigest = new Map(texts.map((text) => [digestOf(text), text]));
  return (await readCsv(bundledPath('training-data', `${name}.csv`))).flatMap((labels) => {
    const text = byDigest.get(labels.digest!);
    return text === undefined ? [] : [{ ...labels, text }];
  });
}
