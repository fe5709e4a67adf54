import { readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { bundledPath } from '@coursepulse/core';
import { argmax } from '@coursepulse/inference';
import { sparseSplit } from '../../../test/support/sparse-split.js';
import { ALGORITHMS } from './algorithms.js';
import { stratifiedFolds } from './folds.js';
import { smote } from './smote.js';
import { atThreshold } from './text-cnn.js';

const { train, test: unseen, features } = sparseSplit();
const reference = JSON.parse(readFileSync(bundledPath('test/fixtures/scikit-learn.json'), 'utf8'));
const row = (label, entries = {}) => ({
  indices: Int32Array.from(Object.keys(entries)),
  values: Float32Array.from(Object.values(entries)),
  label,
  weight: 1,
});

async function fitted(name, samples, classes) {
  const set = { samples, features, classes, seed: 1 };
  return ALGORITHMS[name].open(await ALGORITHMS[name].fit(set), set);
}

/** The last three are random. From seed to seed, scikit-learn's own tree agrees on about 0.87, and its forest on 0.9. */
const AGREEMENT = {
  lr: 0.99,
  svc: 0.99,
  mnb: 1,
  gnb: 1,
  knn: 1,
  adaboost: 0.99,
  dt: 0.8,
  rf: 0.85,
  mlp: 0.95,
};

describe.each(Object.entries(AGREEMENT))('%s', (name, least) => {
  test('answers as scikit-learn does, and the same alone as in a batch', async () => {
    const predictor = await fitted(name, train, 3);
    const probabilities = await predictor.predict(unseen);
    const agreed = probabilities.filter((each, i) => String(argmax(each)) === reference[name][i]);
    expect(agreed.length / unseen.length).toBeGreaterThanOrEqual(least);
    expect(await predictor.predict(unseen.slice(7, 8))).toEqual([probabilities[7]]);
  });

  test('gives probabilities after empty, equal and contradictory rows', async () => {
    for (const samples of [
      [row(0), row(1)],
      [row(0, { 3: 1 }), row(1, { 3: 1 }), row(1), row(0, { 4: 1 })],
    ]) {
      for (const [a, b] of await (await fitted(name, samples, 2)).predict([row(0), row(0, { 3: 1, 9: 2 })])) {
        expect([a >= 0 && b >= 0, a + b]).toEqual([true, expect.closeTo(1, 5)]);
      }
    }
  });
});

test("the TextCNN's threshold is 0.45", () => {
  expect([0.44, 0.46].map((p) => argmax(atThreshold(Float64Array.of(1 - p, p))))).toEqual([0, 1]);
});

test('SMOTE evens the classes, with points between neighbours of one class', () => {
  const rare = [row(1, { 0: 1 }), row(1, { 1: 1 })];
  const given = [...rare, row(2, { 7: 2 }), ...Array.from({ length: 9 }, () => row(0, { 5: 1 }))];
  const { samples } = smote({ samples: given, features, classes: 3, seed: 1 });
  expect([0, 1, 2].map((k) => samples.filter(({ label }) => label === k).length)).toEqual([9, 9, 9]);
  for (const { indices, values } of samples.slice(given.length).filter(({ label }) => label === 1)) {
    expect([[...indices].sort(), values[0] + values[1]]).toEqual([[0, 1], expect.closeTo(1, 5)]);
  }
});

test('folds share out each label evenly, and keep copies together', async () => {
  await fc.assert(
    fc.property(fc.array(fc.nat(80), { size: 'large' }), fc.integer({ min: 2, max: 6 }), (keys, count) => {
      const folds = stratifiedFolds(
        keys.map((key) => ({ key: String(key), label: String(key % 3) })),
        count,
        1,
      );
      const foldOf = new Map(keys.map((key, i) => [key, folds[i]]));
      expect(folds).toEqual(keys.map((key) => foldOf.get(key)));
      for (const label of [0, 1, 2]) {
        const sizes = new Array(count).fill(0);
        for (const [key, fold] of foldOf) if (key % 3 === label) sizes[fold]++;
        expect(Math.max(...sizes) - Math.min(...sizes)).toBeLessThanOrEqual(1);
      }
    }),
  );
});
