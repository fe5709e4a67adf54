import { readSafetensors, writeSafetensors } from '@coursepulse/inference';
import type { Weights } from './ops.js';

export function writeWeights(weights: Weights): Buffer {
  const tensors = [...weights].map(([name, weight]) => [name, { ...weight, dtype: 'F32' }] as const);
  return writeSafetensors(Object.fromEntries(tensors), {});
}

export function readWeights(file: Buffer): Weights {
  const { names, tensor } = readSafetensors(file);
  return new Map(names.map((name) => [name, tensor(name, 'F32')]));
}
