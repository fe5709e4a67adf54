import { Encoder } from './encoder.js';

const encoder = new Encoder(2);
afterAll(() => encoder.close());

test('agrees with the fp32 MiniLM, as run by ONNX Runtime in Python', async () => {
  const reference = [0.032, 0.015, -0.055, 0.001, -0.051, 0.023, -0.028, 0.058, -0.056, 0.018, 0.022, 0.062];
  const [embedding] = await encoder.embed(['The quizzes were harder than the lectures.']);
  reference.forEach((value, i) => expect(Math.abs(embedding[i] - value)).toBeLessThan(0.02));
  for (const half of [embedding.subarray(0, 384), embedding.subarray(384)])
    expect(Math.hypot(...half)).toBeCloseTo(1, 5);
});

test('a text has the same embedding, bit for bit, alone and in any batch', async () => {
  const words = ['quiz', 'was', 'hard', 'ZZZ!!!', 'lovely', '数学', 'video', 'the'];
  const texts = Array.from({ length: 300 }, (_, i) =>
    Array.from(
      { length: 1 + (i % 17) ** (i % 50 ? 1 : 2) },
      (_, j) => words[(i * 7 + j * (i + 1) + (i >> 3)) % 8],
    ).join(' '),
  );
  const together = await encoder.embed(texts);
  expect(await encoder.embed(texts.toReversed())).toEqual(together.toReversed());
  for (let i = 0; i < texts.length; i += 5) expect(await encoder.embed([texts[i]])).toEqual([together[i]]);
});

test('text past the token limit is read, not cut', async () => {
  const start = 'the course was long and so on '.repeat(100);
  const [a, b] = await encoder.embed([`${start}quiz`, `${start}video`]);
  expect(a).not.toEqual(b);
});

test('leaves the event loop free', async () => {
  let turns = 0;
  const timer = setInterval(() => turns++, 0);
  await encoder.embed(['a long enough sentence '.repeat(500)]);
  clearInterval(timer);
  expect(turns).toBeGreaterThan(0);
});
