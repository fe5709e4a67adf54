import { UserError } from '@coursepulse/core';
import { type Calibration, type Comparison, confusionPicture } from '@coursepulse/training';
import type { ReportOptions } from './options.js';
import { print } from './output.js';
import { writeResult } from './write-file.js';

/** A column of free text, taken for labels by mistake, would make a matrix with millions of cells. */
const MAX_LABELS = 400;

/** Two labels for each row. */
export class LabelPairs {
  readonly first: string[] = [];
  readonly second: string[] = [];
  private readonly labels = new Set<string>();

  add(first: string, second: string): void {
    this.first.push(first);
    this.second.push(second);
    if (this.labels.add(first).add(second).size > MAX_LABELS) {
      throw new UserError(`There are more than ${MAX_LABELS} different labels. Is that the right column?`);
    }
  }
}

export function figure(value: number | null): string {
  return value === null ? 'undefined' : value.toFixed(3);
}

export function table(rows: (string | number)[][]): string[] {
  const widths = rows[0]!.map((_, i) =>
    rows.reduce((widest, row) => Math.max(widest, String(row[i]).length), 0),
  );
  const pad = (cell: string, i: number): string =>
    i === 0 ? cell.padEnd(widths[i]!) : cell.padStart(widths[i]!);
  return ['', ...rows.map((row) => row.map(String).map(pad).join('  '))];
}

export function classTable({ classes }: Comparison): string[] {
  return table([
    ['label', 'precision', 'recall', 'F1', 'rows'],
    ...classes.map(({ label, precision, recall, f1, support }) => [
      label,
      ...[precision, recall, f1].map(figure),
      support,
    ]),
  ]);
}

export function calibrationTable({ bins }: Calibration): string[] {
  return table([
    ['confidence', 'mean', 'accuracy', 'rows'],
    ...bins.map(({ from, to, confidence, accuracy, rows }) => [
      `${from.toFixed(1)} to ${to.toFixed(1)}`,
      figure(confidence),
      figure(accuracy),
      rows,
    ]),
  ]);
}

/** Prints the result as `lines` or as JSON, and draws it if asked. */
export async function showComparison(
  { macroF1, ...rest }: Comparison,
  { lines, more, axes }: { lines: string[]; more: object; axes: { rows: string; columns: string } },
  { json, confusion: path }: ReportOptions,
): Promise<void> {
  await print(json ? [JSON.stringify({ macro_f1: macroF1, ...rest, ...more })] : lines);
  await writePicture(path, () => confusionPicture({ macroF1, ...rest }, axes));
}

export async function writePicture(path: string | undefined, draw: () => string): Promise<void> {
  if (path) await writeResult(path, draw());
}
