import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { cli, jsonLines, ok, query, start } from './support/cli.js';
import { CAMPUS, CAMPUS_UNSEEN, jargon } from './support/examples.js';
import { scratch, until } from './support/scratch.js';

const { file, path } = scratch();
const [campus, unseen] = [file(CAMPUS), file(CAMPUS_UNSEEN)];
const env = { COURSEPULSE_CACHE: process.env.COURSEPULSE_CACHE };
const train = (...args) => ['train', 'topic', campus, ...args];
const topicsOf = async (...args) =>
  jsonLines(await ok(['label', 'topic', unseen, ...args])).map(({ topic }) => topic);
const read = (folder, name) => readFileSync(join(folder, name), 'utf8');

test('says what it runs on', async () => {
  expect(await ok(['trainer', 'status'], { env })).toMatch(/runs on the (CPU|GPU), with TensorFlow 2/);
});

test('a fine-tuned model serves label and run, with flat memory, and leaves sentiment alone', async () => {
  const data = path();
  const reviews = file('review_id,text\n1,I loved the pasta.\n');
  const stored = async () => {
    await ok(['run', '--reviews', reviews, '--data', data]);
    return query(data, 'SELECT topic, sentiment, sentiment_confidence FROM review_sentences');
  };
  const [before] = await stored();

  const { code, stderr } = await cli(train('--fine-tune', '--epochs', '8', '--data', data), { env });
  expect(code).toBe(0);
  const tensors = [...stderr.matchAll(/(\d+) tensors/g)].map(([, count]) => count);
  expect(tensors).toEqual(new Array(8).fill(tensors[0]));
  expect(stderr).not.toMatch(/pasta|soup/);

  expect(await topicsOf('--data', data)).toEqual(['Food', 'Travel', 'Rooms']);
  expect(await stored()).toEqual([{ ...before, topic: 'Food' }]);
});

test('a frozen encoder from a folder trains a head, and the directory can be activated elsewhere', async () => {
  const [first, second, data] = [path(), path(), path()];
  await ok(train('--epochs', '1', '--precision', 'fp32', '--out', first, '--no-activate'), { env });
  const options = [
    '--architecture',
    'bert-bilstm-attention',
    '--encoder',
    first,
    '--freeze',
    '--epochs',
    '6',
  ];
  await ok(train(...options, '--out', second, '--no-activate', '--data', data), { env });
  expect(existsSync(data)).toBe(false);
  expect(readdirSync(second).sort()).toEqual([
    'README.md',
    'SHA256SUMS',
    'manifest.json',
    'model.onnx',
    'tokenizer.json',
  ]);
  expect(read(second, 'README.md')).toMatch(/bert-bilstm-attention[^]*frozen/);

  const version = (await ok(['models', 'activate', second, '--data', data])).trim();
  const labels = jsonLines(await ok(['label', 'topic', unseen, '--data', data]));
  expect(labels).toMatchObject(['Food', 'Travel', 'Rooms'].map((topic) => ({ topic, topic_model: version })));
});

test("the paper's word2vec preset corrects spelling, drops stop words and calibrates", async () => {
  const out = path();
  const options = ['--architecture', 'word2vec-textcnn', '--preset', 'paper', '--batch-size', '16'];
  expect(await ok(train(...options, '--out', out, '--no-activate'), { env })).toMatch(
    /Macro-F1 on 42 held-out/,
  );
  expect(JSON.parse(read(out, 'manifest.json')).outputs[0].temperature).not.toBe(1);
  const input = 'text\nwhat about the breakfest\nbreakfast\n';
  const [misspelt, bare] = jsonLines(await ok(['label', 'topic', '-', '--model', out], { input }));
  expect(misspelt).toMatchObject({ topic: 'Food', topic_confidence: bare.topic_confidence });
});

test.each(['SIGINT', 'SIGKILL'])(
  'a run that is ended by %s resumes, and gives the very same model',
  async (signal) => {
    const vectors = file('soup 1 0 0\nbus 0 1 0\nchairs 0 0 1\n', 'vectors.txt');
    const [whole, broken] = [path('undisturbed'), path()];
    const args = (out) =>
      train(
        '--architecture',
        'word2vec-bilstm',
        '--word-vectors',
        vectors,
        '--epochs',
        '20',
        '--out',
        out,
        '--no-activate',
      );
    if (!existsSync(whole)) await ok(args(whole), { env });

    const first = start(args(broken), { env });
    await until(() => first.stderr.includes('Epoch 2 of'));
    expect((await first.stop(signal)).code).not.toBe(0);
    const { stderr } = await cli(args(broken), { env });
    expect(stderr).toMatch(/Resuming at step \d+ of 100/);
    expect(read(broken, 'SHA256SUMS')).toBe(read(whole, 'SHA256SUMS'));
  },
);

test.each([
  [['--encoder', './no/such/folder'], 'neither a folder nor a Hugging Face model name'],
  [['--encoder', path('')], 'config.json is missing'],
  [['--architecture', 'word2vec-crnn', '--word-vectors', campus], 'Cannot read word vectors'],
  [['--spelling'], 'need a word2vec --architecture'],
  [['--language', 'es'], 'reads only English'],
  [['--no-activate'], 'needs --out'],
  [['--out', path('')], 'holds other files'],
])('refuses %j', async (options, message) => {
  const { code, stderr } = await cli(train(...options, '--data', path()), { env });
  expect([code, stderr]).toEqual([1, expect.stringContaining(message)]);
});

test('the TextCNN is one more sentiment classifier, and serves without TensorFlow', async () => {
  const data = path();
  const rows = file(`text,sentiment\n${jargon('positive', 'negative')}`);
  await ok(['train', 'sentiment', rows, '--classifier', 'textcnn', '--folds', '2', '--data', data], { env });
  const texts = file('text\nThe talk is wicked sick\nThe lab is mid\n');
  const labels = jsonLines(
    await ok(['label', 'sentiment', texts, '--data', data], { env: { COURSEPULSE_CACHE: path() } }),
  );
  expect(labels.map(({ sentiment_votes }) => sentiment_votes)).toEqual([
    { textcnn: 'positive' },
    { textcnn: 'negative' },
  ]);
});
