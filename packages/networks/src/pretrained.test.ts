import { once } from 'node:events';
import { createServer } from 'node:http';
import { bundledPath } from '@coursepulse/core';
import { ModelDirectory, tokeniserFor } from '@coursepulse/inference';
import { scratch } from '../../../test/support/scratch.js';
import { WORD_TABLE } from './bert.js';
import { exportClassifier } from './export.js';
import { encoderWeights } from './onnx-weights.js';
import { loadPretrained } from './pretrained.js';
import { writeWeights } from './weights-file.js';

const { path } = scratch();
const BUNDLED = bundledPath('models/multitask');
const weight = (shape, ...values) => ({ shape, data: Float32Array.from(values) });

const HUB = {
  'org/roberta/config.json': JSON.stringify({ model_type: 'roberta', hidden_act: 'gelu', hidden_size: 1 }),
  'org/roberta/tokenizer.json': '{}',
  'org/roberta/model.safetensors': writeWeights(
    new Map([
      ['roberta.embeddings.position_embeddings.weight', weight([4, 1], 1, 2, 3, 4)],
      ['roberta.embeddings.token_type_embeddings.weight', weight([2, 1], 10, 20)],
      ['roberta.embeddings.LayerNorm.gamma', weight([1], 5)],
      ['lm_head.bias', weight([1], 6)],
    ]),
  ),
  'org/gpt/config.json': '{"model_type":"gpt2"}',
  'org/gpt/tokenizer.json': '{}',
  'org/gpt/model.safetensors': '',
};
let requests = 0;
const hub = createServer((request, response) => {
  const body = HUB[request.url.slice(1).replace('/resolve/main', '')];
  requests++;
  response.writeHead(body === undefined ? 404 : 200, { connection: 'close' }).end(body);
});
beforeAll(async () => {
  await once(hub.listen(0, '127.0.0.1'), 'listening');
  Object.assign(process.env, {
    HF_ENDPOINT: `http://127.0.0.1:${hub.address().port}`,
    COURSEPULSE_CACHE: path(),
  });
});
afterAll(() => hub.close());

test("downloads a model once, and gives its weights BERT's names", async () => {
  const { weights } = await loadPretrained('org/roberta');
  expect([...weights].map(([name, { data }]) => [name, ...data])).toEqual([
    ['embeddings.position_embeddings.weight', 13, 14],
    ['embeddings.LayerNorm.weight', 5],
  ]);
  await loadPretrained('org/roberta');
  expect(requests).toBe(3);
});

test.each([
  ['org/absent', 'cannot be downloaded from Hugging Face (HTTP 404)'],
  ['org/gpt', 'its type is gpt2'],
  ['org/../../escape', 'neither a folder nor'],
])('refuses %s', async (name, message) => {
  await expect(loadPretrained(name)).rejects.toThrow(message);
});

test.each([
  ['fp32', 0],
  ['int8', 1e-5],
])("an encoder's weights come back out of %s ONNX", async (precision, tolerance) => {
  const { config, weights } = await loadPretrained(BUNDLED);
  // One layer and ten words show as much as all of them.
  for (const name of weights.keys()) if (/layer\.[1-9]/.test(name)) weights.delete(name);
  weights.set(WORD_TABLE, { shape: [10, 384], data: weights.get(WORD_TABLE).data.slice(0, 3840) });
  const head = [
    ['head.output.weight', weight([1, 384], ...new Array(384).fill(1))],
    ['head.output.bias', weight([1], 0)],
  ];
  const design = { architecture: 'bert', bert: { ...config, layers: 1 }, logits: 1 };
  const again = encoderWeights(exportClassifier(design, new Map([...weights, ...head]), precision));
  expect([...again.keys()].sort()).toEqual([...weights.keys()].sort());
  for (const [name, { shape, data }] of weights) {
    expect(again.get(name).shape).toEqual(shape);
    expect(again.get(name).data.every((value, i) => Math.abs(value - data[i]) <= tolerance)).toBe(true);
  }
});

test('the bundled model cannot tell subjects apart, but one trained from it can', async () => {
  const distinct = async (view) =>
    new Set((await (await tokeniserFor(view))(['I teach Python', 'I teach finance'])).map(String)).size;
  expect(await distinct(ModelDirectory.read(BUNDLED).network('int8').view)).toBe(1);
  expect(await distinct({ tokenizer: (await loadPretrained(BUNDLED)).tokenizer })).toBe(2);
});
