import { balancedWeights } from './balance.js';
import { fitLogistic } from './logistic.js';

test("finds the solution of scikit-learn's LogisticRegression(C=2)", () => {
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
  const { weights, bias } = fitLogistic(examples, { features: 2, classes: 3, c: 2 });
  const near = (values) => values.map((value) => expect.closeTo(value, 1.5));
  expect([...weights]).toEqual(near([1.287, -1.48, 0.193, -1.159, 0.809, 0.349]));
  expect([...bias]).toEqual(near([-0.162, 0.069, 0.093]));
});

test('balanced weights give each class the same total', () => {
  expect(balancedWeights(['a', 'a', 'a', 'b'], 1)).toEqual([2 / 3, 2 / 3, 2 / 3, 2]);
});
