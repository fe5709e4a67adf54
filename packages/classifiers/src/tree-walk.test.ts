import { range } from 'd3-array';
import { randomLcg } from 'd3-random';
import { meanShares } from './tree-walk.js';
import { decisionTree, randomForest } from './trees.js';

const random = randomLcg(1);
const dimensions = { features: 60, classes: 3 };
const sample = () => {
  const indices = Int32Array.from(range(dimensions.features).filter(() => random() < 0.04));
  return {
    indices,
    values: Float32Array.from(indices, () => Math.ceil(4 * random()) / 4),
    label: Math.floor(3 * random()),
    weight: 1,
  };
};

/** Follows the stored nodes one by one. */
function walked({ roots, feature, below, threshold, shares }, { indices, values }) {
  const leaves = [...roots].map((node) => {
    while (feature[node] >= 0)
      node = below[node] + Number((values[indices.indexOf(feature[node])] ?? 0) > threshold[node]);
    return node;
  });
  return range(3).map((k) => leaves.reduce((sum, leaf) => sum + shares[3 * leaf + k] / leaves.length, 0));
}

test.each([
  ['a tree', decisionTree],
  ['a forest', randomForest],
])('the renumbered walk reaches the same leaves of %s', (_, algorithm) => {
  const trees = algorithm.fit({ ...dimensions, samples: range(300).map(sample), seed: 1 });
  const unseen = range(200).map(sample);
  expect(meanShares(trees, dimensions)(unseen).map((shares) => [...shares])).toEqual(
    unseen.map((each) => walked(trees, each)),
  );
});
