import { randomLcg, randomNormal } from 'd3-random';
import * as fc from 'fast-check';
import { softmax } from '@coursepulse/inference';
import { calibration, fitTemperature } from './calibration.js';
import { confusionPicture } from './confusion-picture.js';
import { compare } from './metrics.js';
import { holdOut } from './split.js';

test('scores two labellings', () => {
  const result = compare([...'aaabbc'], [...'aabbdc']);
  expect(result.confusion).toEqual([
    [2, 1, 0, 0],
    [0, 1, 0, 1],
    [0, 0, 1, 0],
    [0, 0, 0, 0],
  ]);
  expect(result.classes[0]).toEqual({ label: 'a', precision: 1, recall: 2 / 3, f1: 0.8, support: 3 });
  expect(result.macroF1).toBeCloseTo((0.8 + 0.5 + 1) / 3);
  expect(result.kappa).toBeCloseTo((4 / 6 - 11 / 36) / (1 - 11 / 36));
  expect(compare(['a'], ['a']).kappa).toBeNull();
});

test('labels stay text in the picture', () => {
  const labels = ['<script>alert(1)</script>', 'a & "b"\u0001'];
  const picture = confusionPicture(compare(labels, labels), { rows: '</text>', columns: 'b' });
  expect(picture).toContain('&lt;script&gt;');
  expect(picture).not.toMatch(/<script|a & |><\/text>/);
  expect(picture).not.toContain('\u0001');
});

test('calibration error is the mean gap between confidence and accuracy', () => {
  const answers = [
    [1, true],
    [0.9, false],
    [0.35, true],
  ].map(([confidence, correct]) => ({ confidence, correct }));
  expect(calibration(answers).error).toBeCloseTo((2 * 0.45 + 0.65) / 3);
});

test.each([0.5, 1, 3])('finds the temperature of logits that are %d times too sharp', (sharpness) => {
  const random = randomLcg(1);
  const normal = randomNormal.source(random)(0, 2);
  const rows = Array.from({ length: 5_000 }, () => {
    const logits = Float64Array.from({ length: 4 }, normal);
    let left = random();
    const label = softmax(logits.slice()).findIndex((p) => (left -= p) < 0);
    return { logits: logits.map((logit) => logit * sharpness), label };
  });
  expect(fitTemperature(rows) / sharpness).toBeCloseTo(1, 1);
});

test('a held-out text is never also trained on, and every label stays in training', async () => {
  const row = fc.nat(300).map((n) => ({ text: `text ${n}`, label: String(n % 7) }));
  await fc.assert(
    fc.property(fc.array(row, { maxLength: 400, size: 'max' }), (rows) => {
      const held = holdOut(rows, 0.3);
      const trained = rows.filter((_, i) => !held[i]);
      const texts = new Set(trained.map(({ text }) => text));
      expect(rows.filter(({ text }, i) => held[i] && texts.has(text))).toEqual([]);
      expect(new Set(trained.map(({ label }) => label))).toEqual(new Set(rows.map(({ label }) => label)));
      expect(holdOut(rows.toReversed(), 0.3)).toEqual(held.toReversed());
    }),
    { numRuns: 40 },
  );
});
