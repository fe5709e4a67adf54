import { randomLcg, randomNormal } from 'd3-random';
import { balancedWeights } from './balance.js';
import { fitDenseLogistic } from './dense-logistic.js';
import { fitLogistic } from './logistic.js';

test.each([fitLogistic, fitDenseLogistic])(
  "%p finds the solution of scikit-learn's LogisticRegression(C=2)",
  async (fit) => {
    const rows = [
      [1, 0, 0, 1],
      [2, 1, 0, 2],
      [0, 1, 1, 1],
      [0, 3, 1, 1],
      [1, 1, 2, 3],
      [2, 2, 2, 1],
    ];
    const examples = rows.map(([x, y, label, weight]) => ({
      indices: Int32Array.of(0, 1),
      values: Float32Array.of(x, y),
      label,
      weight,
    }));
    const { weights, bias } = await fit(examples, { features: 2, classes: 3, c: 2 });
    const near = (values) => values.map((value) => expect.closeTo(value, 1.5));
    expect([...weights]).toEqual(near([1.287, -1.48, 0.193, -1.159, 0.809, 0.349]));
    expect([...bias]).toEqual(near([-0.162, 0.069, 0.093]));
  },
);

test.each([2, 5])(
  'dense and sparse fits agree on more rows than one call takes, in %i classes',
  async (classes) => {
    const normal = randomNormal.source(randomLcg(classes))();
    const indices = Int32Array.of(0, 1, 2, 3, 4, 5);
    const examples = Array.from({ length: 1_300 }, (_, i) => ({
      indices,
      values: Float32Array.from(indices, (at) => normal() + Number(at === i % classes)),
      label: i % classes,
      weight: 1 + (i % 3),
    }));
    const design = { features: indices.length, classes, c: 0.01 };
    const [sparse, dense] = [fitLogistic(examples, design), await fitDenseLogistic(examples, design)];
    expect([...dense.weights, ...dense.bias]).toEqual(
      [...sparse.weights, ...sparse.bias].map((value) => expect.closeTo(value, 2)),
    );
  },
);

test('balanced weights give each class the same total', () => {
  expect(balancedWeights(['a', 'a', 'a', 'b'], 1)).toEqual([2 / 3, 2 / 3, 2 / 3, 2]);
});
