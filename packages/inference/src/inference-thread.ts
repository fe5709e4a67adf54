import { workerData } from 'node:worker_threads';
import ort from 'onnxruntime-node';
import type { Settings } from '@coursepulse/core';
import type { Network, Reader, Task } from './runner.js';
import { openSession } from './session.js';
import { tokeniserFor } from './tokenise.js';

/** As many as keep a network's activations in a core's cache. */
const TOKENS_PER_BATCH: Record<Reader, number> = { onnx: 512, student: 1_024 };

interface Window {
  ids: number[];
  /** Its text's place in the task, and its part of that text's tokens. */
  text: number;
  share: number;
  /** The network's outputs, one after another, each averaged over the window's tokens. */
  values?: Float64Array;
}

const [, network] = workerData as [unknown, Network & { device: Settings['COURSEPULSE_DEVICE'] }];
const tokenise = await tokeniserFor(network.view);
const sessions: Partial<Record<Reader, ort.InferenceSession>> = {};

async function runBatch(session: ort.InferenceSession, windows: Window[], length: number): Promise<void> {
  const tokens = new Int32Array(windows.length * length);
  windows.forEach(({ ids }, row) => tokens.set(ids, row * length));
  const inputs: Record<string, ort.Tensor> = {
    tokens: new ort.Tensor('int32', tokens, [windows.length, length]),
    positions: new ort.Tensor(
      'int32',
      new Int32Array(length).map((_, i) => i),
      [length],
    ),
  };
  const results = await session.run(
    Object.fromEntries(session.inputNames.map((name) => [name, inputs[name]!])),
  );
  const outputs = session.outputNames.map((name) => results[name] as ort.TypedTensor<'float32'>);
  const total = outputs.reduce((sum, { dims }) => sum + dims.at(-1)!, 0);
  const means = new Float64Array(windows.length * total);
  let from = 0;
  for (const { data, dims } of outputs) {
    const width = dims.at(-1)!;
    const vectors = dims.length === 3 ? length : 1;
    for (let row = from, at = 0; row < means.length; row += total) {
      for (let token = 0; token < vectors; token++)
        for (let i = 0; i < width; i++) means[row + i]! += data[at++]!;
      for (let i = 0; i < width; i++) means[row + i]! /= vectors;
    }
    from += width;
  }
  windows.forEach((window, row) => (window.values = means.subarray(row * total, (row + 1) * total)));
}

/**
 * Returns the texts' results, one after another. A batch holds windows of exactly one length. With no padding, and
 * int8 scales taken for each token, no arithmetic depends on batch-mates.
 */
export default async function run({ texts, reader }: Task): Promise<Float32Array> {
  const session = (sessions[reader] ??= await openSession(network[reader]!, network.precision, network.device));
  const byLength = new Map<number, Window[]>();
  const all: Window[] = [];
  (await tokenise(texts)).forEach((windows, text) => {
    const tokens = windows.reduce((sum, ids) => sum + ids.length, 0);
    for (const ids of windows) {
      const window: Window = { ids, text, share: ids.length / tokens };
      if (!byLength.has(ids.length)) byLength.set(ids.length, []);
      byLength.get(ids.length)!.push(window);
      all.push(window);
    }
  });

  for (const [length, windows] of [...byLength].sort(([a], [b]) => b - a)) {
    const rows = Math.floor(TOKENS_PER_BATCH[reader] / length);
    for (let i = 0; i < windows.length; i += rows)
      await runBatch(session, windows.slice(i, i + rows), length);
  }
  const width = all[0]?.values!.length ?? 0;
  const means = new Float32Array(texts.length * width);
  for (const { text, share, values } of all)
    for (let i = 0; i < width; i++) means[text * width + i]! += share * values![i]!;
  return means;
}
