import type { Dimensions, Sample } from './shape.js';

/** The stored form of `Nodes`, with the first node of each tree. */
export type Trees = Record<'roots' | 'feature' | 'below', Int32Array> &
  Record<'threshold' | 'shares', Float32Array>;

/** All samples pass through about so many nodes before any goes on, because a forest does not fit in a core's cache. */
const NODES_IN_CACHE = 16_384;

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

/** Cuts the trees into groves, each as its roots. */
function grovesOf(roots: Int32Array): number[][] {
  return [...Map.groupBy(roots, (root) => Math.floor(root / NODES_IN_CACHE)).values()];
}

/** For each sample, the mean over the trees of the shares at the leaf that it reaches. */
export function meanShares(
  trees: Trees,
  { features, classes }: Dimensions,
): (samples: readonly Sample[]) => Float64Array[] {
  const { roots, feature, threshold, onward } = inWalkingOrder(trees);
  const { shares } = trees;
  const groves = grovesOf(roots);
  const dense = new Float32Array(features);

  function walk(grove: number[], { indices, values }: Sample, mean: Float64Array): void {
    for (let j = 0; j < indices.length; j++) dense[indices[j]!] = values[j]!;
    for (let node of grove) {
      for (let asked; (asked = feature[node]!) >= 0;) {
        // No threshold is negative, so most nodes are passed without reading theirs.
        const value = dense[asked]!;
        node = value !== 0 && value > threshold[node]! ? onward[node]! : node + 1;
      }
      for (let k = 0, at = onward[node]! * classes; k < classes; k++)
        mean[k]! += shares[at + k]! / roots.length;
    }
    for (let j = 0; j < indices.length; j++) dense[indices[j]!] = 0;
  }

  return (samples) => {
    const means = samples.map(() => new Float64Array(classes));
    for (const grove of groves) for (let i = 0; i < samples.length; i++) walk(grove, samples[i]!, means[i]!);
    return means;
  };
}
