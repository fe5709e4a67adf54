import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import Papa from 'papaparse';
import { UserError } from '@coursepulse/core';

const SIGNS = new Map([
  ['positive', 1],
  ['pos', 1],
  ['negative', -1],
  ['neg', -1],
  ['neutral', 0],
]);
const COMMENT = /^\s*[;#]/;

type Entry = [word: string, score: number];

function scoreOf(cell = ''): number {
  return SIGNS.get(cell.toLowerCase()) ?? (cell === '' ? NaN : Number(cell));
}

/** SentiWordNet's own format: part of speech, id, positive score, negative score, then terms such as `able#1`. */
function isSynset([part = '', id = '', , , terms = '']: string[]): boolean {
  return /^[anrv]$/.test(part) && /^\d+$/.test(id) && terms.includes('#');
}

function entriesOf(cells: string[], listSign: number): Entry[] {
  if (isSynset(cells)) {
    return cells[4]!
      .split(' ')
      .map((term) => [term.replace(/#\d+$/, ''), Number(cells[2]) - Number(cells[3])]);
  }
  const [word = '', first, second] = cells;
  if (cells.length === 1) return [[word, listSign]];
  // "negative, -0.75" and "negative, 0.75" mean the same.
  const strength =
    SIGNS.has(first!.toLowerCase()) && Number.isFinite(scoreOf(second)) ? Math.abs(scoreOf(second)) : 1;
  return [[word, scoreOf(first) * strength]];
}

function readOne(path: string): Entry[] {
  const lines = readFileSync(path, 'utf8')
    .split(/\r\n?|\n/)
    .map((line) => line.trim())
    .filter((line) => line && !COMMENT.test(line));
  const delimiter = ['\t', ';', ','].find((mark) => lines[0]?.includes(mark)) ?? '\t';
  const { data } = Papa.parse<string[]>(lines.join('\n'), {
    delimiter,
    fastMode: delimiter === '\t' || undefined,
  });
  const [positive, negative] = [/pos/i, /neg/i].map((word) => word.test(basename(path)));
  const listSign = positive === negative ? NaN : positive ? 1 : -1;
  const rows = data.map((cells) =>
    entriesOf(
      cells.map((cell) => cell.trim()),
      listSign,
    ),
  );

  // The first row may be a header.
  const bad = rows.findIndex((entries, i) => i > 0 && entries.some(([, score]) => !Number.isFinite(score)));
  if (bad >= 0 && data[bad]!.length === 1)
    throw new Error('a plain list of words needs "positive" or "negative" in its file name');
  if (bad >= 0) throw new Error(`entry ${bad + 1} has no score, and neither "positive" nor "negative"`);
  const entries = rows.flat().filter(([, score]) => Number.isFinite(score));
  if (entries.length === 0) throw new Error('it has no words');
  return entries;
}

/** Each word's polarity, 1 or -1, by the sum of its scores in all the files. */
export function readLexicons(paths: readonly string[]): Map<string, number> {
  const sums = new Map<string, number>();
  for (const path of paths) {
    try {
      for (const [word, score] of readOne(path))
        sums.set(word.toLowerCase(), (sums.get(word.toLowerCase()) ?? 0) + score);
    } catch (error) {
      throw new UserError(`Cannot read the lexicon ${path}: ${(error as Error).message}.`);
    }
  }
  return new Map([...sums].filter(([, sum]) => sum !== 0).map(([word, sum]) => [word, Math.sign(sum)]));
}
