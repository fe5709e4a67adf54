import { gzipSync } from 'node:zlib';
import { randomInt, randomLcg } from 'd3-random';
import { scratch } from '../../../test/support/scratch.js';
import { readWordVectors } from './word-vectors.js';
import { trainWord2vec } from './word2vec.js';

const { file } = scratch();

test('words that keep the same company get near vectors', () => {
  const pick = randomInt.source(randomLcg(1))(50);
  const sentences = Array.from({ length: 600 }, (_, i) =>
    Array.from({ length: 10 }, () => 50 * (i % 2) + pick()),
  );
  const vectors = trainWord2vec(sentences, 100, 8, 1);
  const of = (id) => vectors.subarray(id * 8, id * 8 + 8);
  const cosine = (a, b) =>
    of(a).reduce((sum, x, i) => sum + x * of(b)[i], 0) / Math.hypot(...of(a)) / Math.hypot(...of(b));
  for (let id = 1; id < 50; id++) expect(cosine(0, id)).toBeGreaterThan(cosine(0, 50 + id) + 0.3);
});

const floats = (...values) => Buffer.from(Float32Array.from(values).buffer);
const BINARY = Buffer.concat([
  Buffer.from('3 2\nQuiz '),
  floats(1, 0.5),
  Buffer.from('\nquiz '),
  floats(9, 9),
  Buffer.from('\ncafé '),
  floats(-2, 0),
  Buffer.from('\n'),
]);

test.each([
  ['word2vec.txt', '3 2\nQuiz 1 0.5\nquiz 9 9\ncafé -2 0\n'],
  ['glove.txt', 'quiz 1 5e-1\r\n\r\ncafé -2 0'],
  ['vectors.bin', BINARY],
  ['vectors.bin.gz', gzipSync(BINARY)],
])('reads %s', async (name, content) => {
  const vectors = await readWordVectors(file(content, name));
  expect([...vectors].map(([word, vector]) => [word, ...vector])).toEqual([
    ['quiz', 1, 0.5],
    ['café', -2, 0],
  ]);
});

test.each([
  ['ragged.txt', 'a 1 2\nb 1\n', 'entry 2 is not a word and 2 numbers'],
  ['short.bin', BINARY.subarray(0, -3), 'cut short'],
  ['empty.txt', '', 'it is empty'],
])('refuses %s', async (name, content, message) => {
  await expect(readWordVectors(file(content, name))).rejects.toThrow(message);
});
