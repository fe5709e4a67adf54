import { workerData } from 'node:worker_threads';
import ort from 'onnxruntime-node';
import type { Settings } from '@coursepulse/core';
import type { Network } from './runner.js';
import { openSession } from './session.js';
import { tokeniserFor } from './tokenise.js';

const TOKENS_PER_BATCH = 512;

interface Window {
  ids: number[];
  /** Its part of its text's tokens. */
  share: number;
  /** The network's outputs, one after another, each averaged over the window's tokens. */
  values: number[];
}

const [, { onnx, precision, view, device }] = workerData as [
  unknown,
  Network & { device: Settings['COURSEPULSE_DEVICE'] },
];
const [session, tokenise] = await Promise.all([openSession(onnx, precision, device), tokeniserFor(view)]);

async function runBatch(windows: Window[], length: number): Promise<void> {
  const inputs: Record<string, ort.Tensor> = {
    tokens: new ort.Tensor('int32', Int32Array.from(windows.flatMap(({ ids }) => ids)), [
      windows.length,
      length,
    ]),
    positions: new ort.Tensor(
      'int32',
      Int32Array.from({ length }, (_, i) => i),
      [length],
    ),
  };
  const outputs = await session.run(
    Object.fromEntries(session.inputNames.map((name) => [name, inputs[name]!])),
  );
  for (const name of session.outputNames) {
    const { data, dims } = outputs[name] as ort.TypedTensor<'float32'>;
    const width = dims.at(-1)!;
    const vectors = dims.length === 3 ? length : 1;
    let at = 0;
    for (const { values } of windows) {
      const sum = new Float64Array(width);
      for (let token = 0; token < vectors; token++) for (let i = 0; i < width; i++) sum[i]! += data[at++]!;
      for (const value of sum) values.push(value / vectors);
    }
  }
}

/**
 * A batch holds windows of exactly one length. With no padding, and int8 scales taken for each token, no
 * arithmetic depends on batch-mates.
 */
export default async function run(texts: string[]): Promise<Float32Array[]> {
  const byLength = new Map<number, Window[]>();
  const byText = (await tokenise(texts)).map((windows) => {
    const tokens = windows.reduce((sum, ids) => sum + ids.length, 0);
    return windows.map((ids) => {
      const window: Window = { ids, share: ids.length / tokens, values: [] };
      if (!byLength.has(ids.length)) byLength.set(ids.length, []);
      byLength.get(ids.length)!.push(window);
      return window;
    });
  });

  for (const [length, windows] of [...byLength].sort(([a], [b]) => b - a)) {
    const rows = Math.floor(TOKENS_PER_BATCH / length);
    for (let i = 0; i < windows.length; i += rows) await runBatch(windows.slice(i, i + rows), length);
  }
  return byText.map((windows) => {
    const mean = new Float32Array(windows[0]!.values.length);
    for (const { share, values } of windows)
      for (let i = 0; i < mean.length; i++) mean[i]! += share * values[i]!;
    return mean;
  });
}
