import { range, sum } from 'd3-array';
import { randomLcg } from 'd3-random';
import { argmax, softmax } from '@coursepulse/inference';
import { type Algorithm, type Dimensions, type Predictor, type TrainingSet } from './shape.js';
import { type Nodes, TreeGrower } from './tree-grower.js';
import { meanShares, type Trees } from './tree-walk.js';

const [FOREST_TREES, BOOSTING_ROUNDS] = [100, 50];

function stateOf({ feature, threshold, below, shares }: Nodes, roots: number[]): Trees {
  return {
    roots: new Int32Array(roots),
    feature: new Int32Array(feature),
    below: new Int32Array(below),
    threshold: new Float32Array(threshold),
    shares: new Float32Array(shares),
  };
}

const open = (trees: Trees, dimensions: Dimensions): Predictor => ({
  predict: meanShares(trees, dimensions),
});
const weightsOf = ({ samples }: TrainingSet): Float64Array =>
  Float64Array.from(samples, ({ weight }) => weight);

export const decisionTree: Algorithm<Trees> = {
  fit(set) {
    const grower = new TreeGrower(set);
    const root = grower.grow({
      weights: weightsOf(set),
      maxDepth: Infinity,
      featureShare: 1,
      random: randomLcg(set.seed),
    });
    return stateOf(grower.nodes, [root]);
  },
  open,
};

export const randomForest: Algorithm<Trees> = {
  fit(set) {
    const [grower, random, { samples }] = [new TreeGrower(set), randomLcg(set.seed), set];
    const roots = range(FOREST_TREES).map(() => {
      const weights = new Float64Array(samples.length);
      for (const row of samples.map(() => Math.floor(random() * samples.length)))
        weights[row]! += samples[row]!.weight;
      return grower.grow({ weights, maxDepth: Infinity, featureShare: 1 / Math.sqrt(set.features), random });
    });
    return stateOf(grower.nodes, roots);
  },
  open,
};

/** SAMME, on stumps. Each leaf's shares are replaced by its stump's say in the class that it picks. */
export const adaBoost: Algorithm<Trees> = {
  fit(set) {
    const { samples, classes } = set;
    const [grower, random, roots] = [new TreeGrower(set), randomLcg(set.seed), [] as number[]];
    const { feature, threshold, shares } = grower.nodes;
    let weights = weightsOf(set);
    while (roots.length < BOOSTING_ROUNDS) {
      const root = grower.grow({ weights, maxDepth: 1, featureShare: 1, random });
      const picks = range(root, feature.length).map((node) =>
        argmax(shares.slice(node * classes, (node + 1) * classes)),
      );
      const wrong = samples.map(({ indices, values, label }) => {
        const side = Number((values[indices.indexOf(feature[root]!)] ?? 0) > threshold[root]!);
        return (picks[1 + side] ?? picks[0]) !== label;
      });
      const error = sum(weights, (weight, i) => weight * Number(wrong[i])) / sum(weights);
      const useless = error >= 1 - 1 / classes;
      if (useless && roots.length > 0) break;

      const say = error === 0 || useless ? 1 : Math.log((1 - error) / error) + Math.log(classes - 1);
      picks.forEach(
        (pick, i) =>
          (shares.fill(0, (root + i) * classes, (root + i + 1) * classes)[(root + i) * classes + pick] = say),
      );
      roots.push(root);
      if (error === 0) break;
      weights = weights.map((weight, i) => (wrong[i] ? weight * Math.exp(say) : weight));
    }
    return stateOf(grower.nodes, roots);
  },

  open(trees, dimensions) {
    const says = meanShares(trees, dimensions);
    return {
      predict: (samples) => says(samples).map((own) => softmax(own.map((say) => say * dimensions.classes))),
    };
  },
};
