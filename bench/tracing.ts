import { readFileSync } from 'node:fs';
import { build } from 'esbuild';
import { bundledPath } from '@coursepulse/core';
import { roc } from '@coursepulse/training';
import { csvFile, type Data } from './data.js';
import { python } from './install.js';
import { run } from './processes.js';
import { count, gigabytes, ratio, rounded, score, type Table } from './table.js';
import type { Trained } from './training.js';

/** As many as the knowledge-tracer takes at once. */
const BATCH = '10000';

/** Bundles a script as the product is bundled. `tsx` would name every closure as it is made, which is slow. */
async function built(name: string): Promise<string> {
  const outfile = bundledPath('.cache', `${name}.js`);
  const { dependencies } = JSON.parse(readFileSync(bundledPath('package.json'), 'utf8')) as {
    dependencies: object;
  };
  const external = [...Object.keys(dependencies), 'onnxruntime-node'];
  await build({
    entryPoints: [bundledPath('bench', `${name}.ts`)],
    outfile,
    external,
    bundle: true,
    format: 'esm',
    platform: 'node',
  });
  return outfile;
}

/** Each attempt is predicted and then learnt from, in one step. AUC is over the learners that training never saw. */
export async function tracing(data: Data, trained: Trained): Promise<Table> {
  const [attempts, { store, peer }] = [await data.attempts('train', 'test'), await trained.tracing()];
  const file = csvFile(attempts);
  const commands = {
    'coursepulse: Elo, DKT and mastery': [process.execPath, await built('trace-file'), store],
    'PyTorch: DKT of the same size': [...(await python('tracing.py')), 'trace', peer],
  };
  const rows: Table['rows'] = [];
  let own: number | undefined;
  for (const [tool, command] of Object.entries(commands)) {
    const { stdout, bytes } = await run([...command, file, BATCH]);
    const { seconds, predicted } = JSON.parse(stdout()) as { seconds: number; predicted: number[] };
    const tested = attempts.flatMap(({ split, correct }, i) =>
      split === 'test' ? [{ score: predicted[i]!, positive: correct === '1' }] : [],
    );
    rows.push({
      tool,
      attempts: count(attempts.length),
      'a second': rounded(attempts.length / seconds),
      'coursepulse is': own === undefined ? '' : ratio(seconds / own),
      'peak memory': gigabytes(bytes),
      AUC: score(roc(tested).auc),
    });
    own ??= seconds;
  }
  return { title: 'Tracing, one step an attempt', rows };
}
