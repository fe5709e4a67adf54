import { randomLcg } from 'd3-random';
import { argmax } from '@coursepulse/inference';
import { roc } from '@coursepulse/training';
import { Ensemble } from './ensemble.js';
import { runGrid } from './grid.js';
import { loadSentiment, saveSentiment } from './model-format.js';
import { choosePool, voted } from './pool.js';
import { DEFAULT_RECIPE, foldsOf, trainEnsemble } from './train.js';

const random = randomLcg(1);
const sides = (p) => Float64Array.of(1 - p, p);
const noise = () => Array.from({ length: 5 }, () => `w${Math.floor(random() * 400)}`).join(' ');

test('a pool takes a member that knows something, leaves one that does not, and corrects overconfidence', () => {
  const sigmoid = (x) => 1 / (1 + Math.exp(-x));
  const trials = Array.from({ length: 1500 }, () => {
    const [a, b] = [4 * random() - 2, 4 * random() - 2];
    const opinions = { bold: sides(sigmoid(2 * a)), useless: sides(random()), useful: sides(sigmoid(b)) };
    return { opinions, label: Number(random() < sigmoid(a + b)), weight: 1 };
  });
  expect(choosePool(trials, 2).pool.weights).toEqual({
    bold: expect.closeTo(0.5, 0.7),
    useful: expect.closeTo(1, 0.5),
  });
});

test('a majority beats one sure voter, who still settles a tie', () => {
  expect(argmax(voted({ a: sides(0.51), b: sides(0.51), c: sides(0) }))).toBe(1);
  expect(argmax(voted({ a: sides(0.99), b: sides(0.4) }))).toBe(1);
});

test('AUC counts a tie as half', () => {
  const rows = [
    [0.9, true],
    [0.5, true],
    [0.5, false],
    [0.1, false],
  ].map(([score, positive]) => ({ score, positive }));
  expect(roc(rows).auc).toBe(0.875);
});

test('SMOTE and repeated texts leak nothing into the test folds', async () => {
  const once = Array.from({ length: 300 }, (_, i) => ({
    text: noise(),
    sentiment: i % 5 ? 'positive' : 'negative',
  }));
  const grid = {
    ...DEFAULT_RECIPE,
    balance: 'smote',
    classifiers: ['lr', 'knn'],
    ngrams: ['1'],
    knowledgebases: ['none'],
    folds: 3,
  };
  const { value: cells } = await runGrid([...once, ...once], grid).next();
  expect(cells.map(({ comparison }) => comparison.rows)).toEqual([600, 600]);
  for (const { auc } of cells) expect(auc).toBeLessThan(0.62);
});

test.each([
  ['pool', ['lr', 'mnb'], 0.6],
  ['vote', ['svc', 'dt', 'rf', 'adaboost', 'lr', 'knn', 'gnb', 'mlp'], 0],
])('a %s learns new words, and is the same once saved', async (combine, classifiers, neutral) => {
  const voices = { bundled: Float64Array.of(0.2, 0.6, 0.2) };
  const examples = Array.from({ length: 60 }, (_, i) => ({
    text: `${noise()} ${i % 2 ? 'quaff' : 'blorp'}`,
    sentiment: i % 2 ? 'positive' : 'negative',
    voices,
  }));
  const { ensemble, validation } = await trainEnsemble(examples, foldsOf(examples, 3, 1), {
    ...DEFAULT_RECIPE,
    combine,
    classifiers,
  });
  expect(validation.macroF1).toBeGreaterThan(0.95);

  const texts = ['so blorp', 'so quaff'].map((text) => ({ text, voices }));
  const saved = loadSentiment(saveSentiment({ name: 'test', ensembles: { own: ensemble } }, '')).ensembles
    .own;
  const verdicts = await (await Ensemble.open(saved)).judge(texts);
  expect(verdicts).toEqual(await (await Ensemble.open(ensemble)).judge(texts));
  const many = Array.from({ length: 1_001 }, (_, i) => ({ text: `${noise()} ${texts[i % 2].text}`, voices }));
  const threaded = await Ensemble.open(saved, 2);
  expect(await threaded.judge(many).finally(() => threaded.close())).toEqual(
    await (await Ensemble.open(saved)).judge(many),
  );
  expect(verdicts.map(({ probabilities: [negative, , positive] }) => positive > negative)).toEqual([
    false,
    true,
  ]);
  expect(verdicts[0].probabilities[1]).toBe(neutral);
});
