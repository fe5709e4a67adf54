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

/** A run of nodes, each below the last, is indexed if that takes no more than so many cells a node, and it is not too short. */
const [CELLS_A_NODE, SHORTEST_RUN] = [48, 8];

/**
 * Lets a walk pass over a long run. For the run's first node, `tables` gives the place in `firsts` of the first node
 * that asks for each feature, and then of the run's leaf. `again` is the next node of the run that asks for the same.
 */
function indexOfRuns(
  feature: Int32Array,
  features: number,
): Record<'tables' | 'firsts' | 'again', Int32Array> {
  const runs: [head: number, leaf: number][] = [];
  for (let head = 0, leaf; head < feature.length; head = leaf + 1) {
    leaf = feature.indexOf(-1, head);
    if ((leaf - head) * CELLS_A_NODE >= features && leaf - head >= SHORTEST_RUN) runs.push([head, leaf]);
  }
  const [tables, again, firsts] = [
    new Int32Array(feature.length).fill(-1),
    new Int32Array(feature.length),
    new Int32Array(runs.length * (features + 1)),
  ];
  runs.forEach(([head, leaf], run) => {
    const table = (tables[head] = run * (features + 1));
    firsts.fill(leaf, table, table + features + 1);
    for (let node = leaf - 1; node >= head; node--) {
      again[node] = firsts[table + feature[node]!]!;
      firsts[table + feature[node]!] = node;
    }
  });
  return { tables, firsts, again };
}

/** For each sample, the mean over the trees of the shares at the leaf that it reaches. */
export function meanShares(
  trees: Trees,
  { features, classes }: Dimensions,
): (samples: readonly Sample[]) => Float64Array[] {
  const { roots, feature, threshold, onward } = inWalkingOrder(trees);
  const { tables, firsts, again } = indexOfRuns(feature, features);
  const { shares } = trees;
  const dense = new Float32Array(features);

  /** The node at which a row leaves the run that begins at `head`. The row is also in `dense`. */
  function exitOf(head: number, indices: Int32Array): number {
    const table = tables[head]!;
    let exit = head;
    if (table < 0) {
      while (feature[exit]! >= 0 && dense[feature[exit]!]! <= threshold[exit]!) exit++;
      return exit;
    }
    exit = firsts[table + features]!;
    for (let j = 0; j < indices.length; j++) {
      let node = firsts[table + indices[j]!]!;
      while (node < exit && dense[indices[j]!]! <= threshold[node]!) node = again[node]!;
      if (node < exit) exit = node;
    }
    return exit;
  }

  return (samples) => {
    const means = samples.map(() => new Float64Array(classes));
    // One tree at a time, so that it stays in the cache.
    for (const root of roots) {
      for (let i = 0; i < samples.length; i++) {
        const { indices, values } = samples[i]!;
        for (let j = 0; j < indices.length; j++) dense[indices[j]!] = values[j]!;
        let node = exitOf(root, indices);
        while (feature[node]! >= 0) node = exitOf(onward[node]!, indices);
        for (let k = 0; k < classes; k++)
          means[i]![k]! += shares[onward[node]! * classes + k]! / roots.length;
        for (let j = 0; j < indices.length; j++) dense[indices[j]!] = 0;
      }
    }
    return means;
  };
}
