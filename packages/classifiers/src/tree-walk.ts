import type { Dimensions, Sample } from './shape.js';

/** The stored form of `Nodes`, with the first node of each tree. */
export type Trees = Record<'roots' | 'feature' | 'below', Int32Array> &
  Record<'threshold' | 'shares', Float32Array>;

/**
 * Numbers the nodes so that the one below each follows it. A sparse row goes below at nearly every node, so its walk is
 * then a scan. `onward` is the node above, or for a leaf its stored number.
 */
function inWalkingOrder({
  roots,
  feature,
  below,
  threshold,
}: Trees): Omit<Trees, 'below' | 'shares'> & { onward: Int32Array } {
  const walk = {
    roots: roots.slice(),
    feature: feature.slice(),
    threshold: threshold.slice(),
    onward: below.slice(),
  };
  let next = 0;
  roots.forEach((root, tree) => {
    const branches: number[] = [];
    walk.roots[tree] = next;
    for (let node = root; ; next++) {
      walk.feature[next] = feature[node]!;
      walk.threshold[next] = threshold[node]!;
      walk.onward[next] = node;
      if (feature[node]! >= 0) {
        branches.push(next);
        node = below[node]!;
        continue;
      }
      const branch = branches.pop();
      if (branch === undefined) break;
      node = below[walk.onward[branch]!]! + 1;
      walk.onward[branch] = next + 1;
    }
    next++;
  });
  return walk;
}

/** The mean, over the trees, of the shares at the leaf that a sample reaches. */
export function meanShares(
  trees: Trees,
  { features, classes }: Dimensions,
): (sample: Sample) => Float64Array {
  const { roots, feature, threshold, onward } = inWalkingOrder(trees);
  const { shares } = trees;
  const dense = new Float32Array(features);
  return ({ indices, values }) => {
    for (let j = 0; j < indices.length; j++) dense[indices[j]!] = values[j]!;
    const mean = new Float64Array(classes);
    for (let tree = 0; tree < roots.length; tree++) {
      let node = roots[tree]!;
      for (let asked; (asked = feature[node]!) >= 0;)
        node = dense[asked]! > threshold[node]! ? onward[node]! : node + 1;
      for (let k = 0, at = onward[node]! * classes; k < classes; k++)
        mean[k]! += shares[at + k]! / roots.length;
    }
    for (let j = 0; j < indices.length; j++) dense[indices[j]!] = 0;
    return mean;
  };
}
