import { execFileSync } from 'node:child_process';
import type { Labelled } from '@coursepulse/classifiers';
import { bundledPath } from '@coursepulse/core';

export interface Split {
  train: Labelled[];
  test: Labelled[];
  features: number;
}

/** For each classifier and each of its seeds, the labels that scikit-learn gives the test rows. `PYTHON` must have it. */
export function scikitLearn(
  { train, test, features }: Split,
  seeds: Record<string, number[]>,
): Record<string, number[][]> {
  const plain = (samples: Labelled[]): object[] =>
    samples.map(({ indices, values, label }) => ({ indices: [...indices], values: [...values], label }));
  const input = JSON.stringify({ train: plain(train), test: plain(test), features, seeds });
  const output = execFileSync(
    process.env.PYTHON ?? 'python3',
    [bundledPath('scripts/reference/classifiers.py')],
    { input, maxBuffer: 2 ** 30 },
  );
  return JSON.parse(output.toString()) as Record<string, number[][]>;
}
