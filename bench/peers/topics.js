// Topic labels by Transformers.js, on the model and head of topics.py, with a single-thread session on each core.
//
//     node topics.js PACKAGES FOLDER FILE
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import process from 'node:process';
import { isMainThread, parentPort, Worker, workerData } from 'node:worker_threads';
import Papa from 'papaparse';

const TOKENS_PER_BATCH = 256;

async function label({ packages, folder, texts }) {
  const { AutoModel, AutoTokenizer, Tensor } = createRequire(join(packages, 'package.json'))(
    '@huggingface/transformers',
  );
  const { topics, weights, bias } = JSON.parse(readFileSync(join(folder, 'head.json'), 'utf8'));
  const tokenizer = await AutoTokenizer.from_pretrained(folder, { local_files_only: true });
  const model = await AutoModel.from_pretrained(folder, {
    local_files_only: true,
    dtype: 'q8',
    session_options: { intraOpNumThreads: 1, interOpNumThreads: 1, graphOptimizationLevel: 'basic' },
  });
  const rows = texts
    .map((text, at) => ({ at, ids: tokenizer.encode(text).slice(0, 128) }))
    .sort((a, b) => b.ids.length - a.ids.length);
  const labels = [];
  while (rows.length > 0) {
    const { length } = rows[0].ids;
    const batch = rows.splice(0, Math.floor(TOKENS_PER_BATCH / length));
    const tensor = (value) => {
      const data = new BigInt64Array(batch.length * length);
      batch.forEach(({ ids }, row) => ids.forEach((id, i) => (data[row * length + i] = value(id))));
      return new Tensor('int64', data, [batch.length, length]);
    };
    const { data, dims } = (await model({ input_ids: tensor(BigInt), attention_mask: tensor(() => 1n) }))
      .last_hidden_state;
    const width = dims[2];
    batch.forEach(({ at, ids }, row) => {
      const sum = new Float32Array(width);
      for (let token = 0, from = row * length * width; token < ids.length; token++)
        for (let i = 0; i < width; i++) sum[i] += data[from++];
      const norm = Math.hypot(...sum);
      const scores = weights.map((weight, k) => {
        let score = 0;
        for (let i = 0; i < width; i++) score += weight[i] * sum[i];
        return score / norm + bias[k];
      });
      labels[at] = topics[scores.indexOf(Math.max(...scores))];
    });
  }
  return labels;
}

if (isMainThread) {
  const [script, packages, folder, file] = process.argv.slice(1);
  const texts = Papa.parse(readFileSync(file, 'utf8'), { header: true, skipEmptyLines: true }).data.map(
    ({ text }) => text,
  );
  const cores = availableParallelism();
  const parts = await Promise.all(
    Array.from({ length: cores }, (_, core) =>
      once(
        new Worker(script, {
          workerData: { packages, folder, texts: texts.filter((_, i) => i % cores === core) },
        }),
        'message',
      ),
    ),
  );
  process.stdout.write(
    texts
      .map((_, i) => `${JSON.stringify({ topic: parts[i % cores][0][Math.floor(i / cores)] })}\n`)
      .join(''),
  );
} else parentPort.postMessage(await label(workerData));
