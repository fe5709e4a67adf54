import { join } from 'node:path';
import { workerData } from 'node:worker_threads';
import ort from 'onnxruntime-node';
import { Tokenizer } from 'tokenizers';
import { EMBEDDING_SIZE } from './numbers.js';

/** MiniLM was trained on at most 128 tokens, two of which mark the ends. Longer text is read in windows. */
const WINDOW = 126;
const TOKENS_PER_BATCH = 512;
const LAYERS = ['last', 'middle'];
const WIDTH = EMBEDDING_SIZE / LAYERS.length;

interface Window {
  ids: number[];
  /** The running sum of its text's token vectors. */
  sum: Float64Array;
}

const [, folder] = workerData as [unknown, string];
const tokenizer = Tokenizer.fromFile(join(folder, 'tokenizer.json'));
tokenizer.disablePadding();
tokenizer.disableTruncation();
const session = await ort.InferenceSession.create(join(folder, 'model.onnx'), {
  intraOpNumThreads: 1,
  interOpNumThreads: 1,
  // Higher levels fuse in SkipLayerNormalization, which is slower than the operators that it replaces.
  graphOptimizationLevel: 'basic',
  logSeverityLevel: 3,
});

function windowsOf(ids: number[]): number[][] {
  const words = ids.slice(1, -1);
  const count = Math.max(1, Math.ceil(words.length / WINDOW));
  const size = Math.ceil(words.length / count);
  return Array.from({ length: count }, (_, i) => [
    ids[0]!,
    ...words.slice(i * size, (i + 1) * size),
    ids.at(-1)!,
  ]);
}

async function addBatch(windows: Window[], length: number): Promise<void> {
  const outputs = await session.run({
    tokens: new ort.Tensor('int32', Int32Array.from(windows.flatMap(({ ids }) => ids)), [
      windows.length,
      length,
    ]),
    positions: new ort.Tensor(
      'int32',
      Int32Array.from({ length }, (_, i) => i),
      [length],
    ),
  });
  LAYERS.forEach((name, layer) => {
    const vectors = outputs[name]!.data as Float32Array;
    let at = 0;
    for (const { sum } of windows) {
      for (let token = 0; token < length; token++) {
        for (let i = layer * WIDTH; i < (layer + 1) * WIDTH; i++) sum[i]! += vectors[at++]!;
      }
    }
  });
}

/**
 * A batch holds windows of exactly one length. With no padding, and int8 scales taken for each token, no
 * arithmetic depends on batch-mates.
 */
export default async function embed(texts: string[]): Promise<Float32Array[]> {
  const encodings = await tokenizer.encodeBatch(texts);
  const sums = texts.map(() => new Float64Array(EMBEDDING_SIZE));
  const byLength = new Map<number, Window[]>();
  encodings.forEach((encoding, i) => {
    for (const ids of windowsOf(encoding.getIds())) {
      if (!byLength.has(ids.length)) byLength.set(ids.length, []);
      byLength.get(ids.length)!.push({ ids, sum: sums[i]! });
    }
  });

  for (const [length, windows] of [...byLength].sort(([a], [b]) => b - a)) {
    const rows = Math.floor(TOKENS_PER_BATCH / length);
    for (let i = 0; i < windows.length; i += rows) await addBatch(windows.slice(i, i + rows), length);
  }
  return sums.map((sum) => {
    const norms = LAYERS.map((_, layer) => Math.hypot(...sum.subarray(layer * WIDTH, (layer + 1) * WIDTH)));
    return new Float32Array(sum.map((value, i) => value / norms[Math.floor(i / WIDTH)]!));
  });
}
