import { appendFileSync } from 'node:fs';
import { resolve } from 'node:path';
import Papa from 'papaparse';
import { splitSentences } from '@coursepulse/text';
import { compare } from '@coursepulse/training';
import { readCsv } from '../scripts/models/dataset.js';
import { scratch } from './processes.js';

export type Row = Record<string, string>;

const ROWS_AT_ONCE = 50_000;

export function csvFile(rows: readonly Row[]): string {
  const path = scratch('rows.csv');
  // A million posts would not fit in one string.
  for (let from = 0; from < rows.length; from += ROWS_AT_ONCE)
    appendFileSync(
      path,
      `${Papa.unparse(rows.slice(from, from + ROWS_AT_ONCE), { newline: '\n', header: from === 0 })}\n`,
    );
  return path;
}

function distinct(rows: Row[]): Row[] {
  return [
    ...new Map(rows.filter(({ text }) => text?.trim()).map((row) => [row.text!.toLowerCase(), row])).values(),
  ];
}

/** The public data sets, laid out as in models/README.md. No two texts of an input are the same. */
export class Data {
  constructor(private readonly folder: string) {}

  path(name: string): string {
    return resolve(this.folder, `${name}.csv`);
  }

  rows(name: string): Promise<Row[]> {
    return readCsv(this.path(name));
  }

  async reviews(split: 'train' | 'test'): Promise<Row[]> {
    return distinct(await this.rows(`reviews/reviews-${split}`)).map(
      ({ review_id = '', course_id = '', rating = '', text = '' }) => ({
        review_id,
        course_id,
        rating,
        text,
      }),
    );
  }

  async sentences(...splits: ('train' | 'test')[]): Promise<Row[]> {
    const reviews = (await Promise.all(splits.map((split) => this.reviews(split)))).flat();
    return distinct(
      reviews.flatMap(({ text = '' }) => splitSentences(text).map((span) => ({ text: span.text }))),
    );
  }

  /** The files hold one learner after another. In a stream they overlap, so each learner's attempts are spread over the whole. */
  async attempts(...splits: ('train' | 'test')[]): Promise<Row[]> {
    const files = await Promise.all(
      splits.map(async (split) =>
        (await this.rows(`attempts/assist09-${split}`)).map((row): Row => ({ ...row, split })),
      ),
    );
    const counts = new Map<string | undefined, number>();
    const placed = files.flat().map((row) => ({
      row,
      step: counts.set(row.learner_id, (counts.get(row.learner_id) ?? 0) + 1).get(row.learner_id)!,
    }));
    const progress = ({ row, step }: (typeof placed)[number]): number =>
      step / (counts.get(row.learner_id)! + 1);
    return placed
      .sort((a, b) => progress(a) - progress(b))
      .map(({ row, step }) => ({ ...row, attempt_id: `${row.learner_id!}-${step}` }));
  }
}

/** The macro-F1 of JSON lines against a column. A row without a label counts as wrong, and `mixed` rows are left out. */
export function macroF1(rows: readonly Row[], column: string, lines: string): number {
  const labels = lines
    .trim()
    .split('\n')
    .map((line) => (JSON.parse(line) as Record<string, string | null>)[column] ?? '');
  const scored = [...rows.keys()].filter((i) => rows[i]![column] !== 'mixed');
  return compare(
    scored.map((i) => rows[i]![column]!),
    scored.map((i) => labels[i]!),
  ).macroF1;
}
