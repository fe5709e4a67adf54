import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import getPort from 'get-port';
import { bundledPath } from '@coursepulse/core';
import { cli, jsonLines, ok, query, start } from './support/cli.js';
import { CAMPUS, CAMPUS_UNSEEN } from './support/examples.js';
import { scratch, until } from './support/scratch.js';

const { file, path } = scratch();
const failure = async (args, options) => {
  const { code, stderr } = await cli(args, options);
  expect(code).toBe(1);
  return stderr;
};

test('evaluate topic scores the active model, whatever the letter case, and draws the confusion', async () => {
  const picture = path('confusion.svg');
  const rows = file(
    'Text;Topic\nThe professor explains everything patiently.;Instructor\nThe quizzes were graded unfairly.;ASSESSMENT\n' +
      'The final exam was too long.;instructor\nEl profesor explica muy bien todos los temas.;instructor\nNo label;\n',
  );
  const result = JSON.parse(
    await ok(['evaluate', 'topic', rows, '--data', path(), '--json', '--confusion', picture]),
  );
  expect(result).toMatchObject({
    rows: 4,
    accuracy: 0.5,
    classes: [
      { label: '(no topic)', support: 0 },
      { label: 'assessment', precision: 0.5, recall: 1 },
      { label: 'instructor', precision: 1, recall: 1 / 3 },
    ],
    topic_model: expect.stringMatching(/^cascade-[0-9a-f]{12}$/),
  });
  expect(result.macro_f1).toBeCloseTo((2 / 3 + 1 / 2) / 2);
  expect(result.calibration.bins.reduce((sum, bin) => sum + bin.rows, 0)).toBe(3);
  expect(readFileSync(picture, 'utf8')).toMatch(/^<svg [^]*>instructor</);
  expect(await ok(['evaluate', 'topic', rows, '--data', path()])).toMatch(
    /instructor +1\.000 +0\.333 +0\.500 +3/,
  );
});

test('evaluate topic says so when the file has another taxonomy', async () => {
  expect(await failure(['evaluate', 'topic', file(CAMPUS), '--data', path()])).toContain(
    "none of the model's topics",
  );
});

test('evaluate agreement compares two columns', async () => {
  const counts = { 'yes,Yes': 20, 'yes,no': 5, 'no,yes': 10, 'no,no': 15, 'no,': 1 };
  const rows = file(
    `Coder A,Coder B\n${Object.entries(counts)
      .map(([row, count]) => `${row}\n`.repeat(count))
      .join('')}`,
  );
  const { stdout, stderr } = await cli(['evaluate', 'agreement', rows, 'coder a', 'Coder B']);
  expect(stdout).toContain("50 rows: 70.0% agreement, Cohen's kappa 0.400");
  expect(stderr).toContain('1 row, first at line 52: Coder B is missing');
  expect(await failure(['evaluate', 'agreement', rows, 'Coder A', 'Coder C'])).toContain('Coder C');
});

test('further topics above the threshold reach label and the view', async () => {
  const data = path();
  await ok(['train', 'topic', file(CAMPUS), '--threshold', '0.02', '--data', data]);
  const reviews = file('text\nWe eat soup on the bus and the tram.\n');
  const [{ topic, other_topics }] = jsonLines(await ok(['label', 'topic', reviews, '--data', data]));
  expect([topic, other_topics[0]].sort()).toEqual(['Food', 'Travel']);
  await ok(['run', '--reviews', reviews, '--data', data]);
  expect(await query(data, 'SELECT topic, other_topics FROM review_sentences')).toEqual([
    { topic, other_topics },
  ]);
});

test('a damaged model is refused before it is used or stored', async () => {
  const folder = path();
  cpSync(bundledPath('models/multitask'), folder, { recursive: true });
  writeFileSync(join(folder, 'model.onnx'), readFileSync(join(folder, 'model.onnx')).subarray(0, -1));
  for (const args of [
    ['label', 'topic', file(CAMPUS_UNSEEN), '--model', folder],
    ['models', 'activate', folder],
  ])
    expect(await failure([...args, '--data', path()])).toContain('model.onnx does not match its checksum');
});

test('a model that is damaged in the store stops the worker at start', async () => {
  const data = path();
  await ok(['models', 'activate', bundledPath('models/multitask'), '--data', data]);
  await ok(['sql', "DELETE FROM model_files WHERE name = 'model.onnx' AND part = 1", '--data', data]);
  const server = start(['warehouse', '--data', data, '--port', '0']);
  await until(() => server.stdout);
  const env = {
    CLICKHOUSE_URL: server.stdout.trim().split('=')[1],
    KAFKA_BROKERS: `127.0.0.1:${await getPort()}`,
  };
  expect(await failure(['worker', 'topic-classifier'], { env }).finally(server.stop)).toContain(
    'Cannot use the model that is active in the store: model.onnx does not match its checksum',
  );
});

test('fine-tuning without TensorFlow names the command that sets it up', async () => {
  const options = { env: { COURSEPULSE_CACHE: path() } };
  expect(await failure(['train', 'topic', file(CAMPUS), '--fine-tune'], options)).toContain(
    'coursepulse trainer setup',
  );
});

test('only the trainer can reach the code that loads TensorFlow', () => {
  const loads = (name, seen = new Set()) => {
    if (seen.has(name)) return false;
    const source = readFileSync(name, 'utf8');
    const imports = [...source.matchAll(/(?:from |import ?\(?)"(\.[^"]+\.js)"/g)].map(([, to]) =>
      join(name, '..', to),
    );
    return (
      source.includes('packages/tensorflow/src/runtime.ts') || imports.some((to) => loads(to, seen.add(name)))
    );
  };
  const entries = readdirSync(bundledPath('dist')).filter((name) => name.endsWith('.js'));
  expect(entries.filter((name) => loads(bundledPath('dist', name)))).toEqual(['trainer.js']);
});

test('a file of many blocks is labelled in order', async () => {
  const ids = Array.from({ length: 6_000 }, (_, i) => `r${i}`);
  const rows = ids.map(
    (id, i) =>
      `${id},${i % 2 ? 'The quizzes were graded unfairly.' : 'The professor explains everything patiently.'},${'x'.repeat(40)}\n`,
  );
  const labels = jsonLines(await ok(['label', 'topic', file(`review_id,text,padding\n${rows.join('')}`)]));
  expect(labels.map(({ review_id, topic }) => [review_id, topic])).toEqual(
    ids.map((id, i) => [id, i % 2 ? 'assessment' : 'instructor']),
  );
});
