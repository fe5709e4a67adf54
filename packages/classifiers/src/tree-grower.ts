import { range } from 'd3-array';
import { columnsOf } from './columns.js';
import type { TrainingSet } from './shape.js';

/** Nodes of any number of trees. A value above the threshold goes to the node after `below`. A leaf's feature is -1. */
export interface Nodes {
  feature: number[];
  threshold: number[];
  below: number[];
  /** For each node, each class's share. */
  shares: number[];
}

export interface Growth {
  /** Of each sample. One with none is left out. */
  weights: Float64Array;
  maxDepth: number;
  /** The chance that a feature is tried at a node. If none that was tried can split it, a random one that can is. */
  featureShare: number;
  random: () => number;
}

/** A node's samples and their entries, as ranges of the grower's two work arrays. */
interface Pending {
  node: number;
  depth: number;
  rows: Int32Array;
  entries: Int32Array;
}

interface Split {
  from: number;
  to: number;
  threshold: number;
  purity: number;
}

/** Values closer than this count as equal. */
const MIN_GAP = 1e-6;

/** Moves the items whose samples go above to the end, keeping both parts in order, and returns the parts. */
function partition(
  items: Int32Array,
  spare: Int32Array,
  rowOf: Int32Array,
  above: Uint8Array,
): [Int32Array, Int32Array] {
  let [kept, moved] = [0, 0];
  for (let i = 0; i < items.length; i++) {
    const item = items[i]!;
    if (above[rowOf[item]!]) spare[moved++] = item;
    else items[kept++] = item;
  }
  items.set(spare.subarray(0, moved), kept);
  return [items.subarray(0, kept), items.subarray(kept)];
}

/** Grows CART trees by Gini impurity. A node costs only as much as its samples have values that are not zero. */
export class TreeGrower {
  readonly nodes: Nodes = { feature: [], threshold: [], below: [], shares: [] };
  /** Every entry's feature, sample and value, by feature and then by falling value. */
  private readonly features: Int32Array;
  private readonly rows: Int32Array;
  private readonly values: Float32Array;
  private readonly labels: Int32Array;
  private readonly classes: number;
  /** Room for each class's weight above a threshold. */
  private readonly above: Float64Array;

  constructor({ samples, features, classes }: TrainingSet) {
    const { starts, rows, values } = columnsOf(samples, features);
    const order = Int32Array.from(rows.keys());
    this.features = new Int32Array(rows.length);
    for (const feature of range(features)) {
      order.subarray(starts[feature], starts[feature + 1]).sort((a, b) => values[b]! - values[a]!);
      this.features.fill(feature, starts[feature], starts[feature + 1]);
    }
    this.rows = order.map((at) => rows[at]!);
    this.values = Float32Array.from(order, (at) => values[at]!);
    this.labels = Int32Array.from(samples, ({ label }) => label);
    this.classes = classes;
    this.above = new Float64Array(classes);
  }

  /** Adds a tree to `nodes`, and returns its root. */
  grow(growth: Growth): number {
    const { weights } = growth;
    const itself = this.labels.map((_, row) => row);
    const spare = new Int32Array(Math.max(this.rows.length, itself.length));
    const above = new Uint8Array(itself.length);
    const root = this.addNode();
    const entries = this.rows.map((_, at) => at).filter((at) => weights[this.rows[at]!]! > 0);
    const pending: Pending[] = [
      { node: root, depth: 0, rows: itself.filter((row) => weights[row]! > 0), entries },
    ];

    for (let next; (next = pending.pop());) {
      const { node, depth } = next;
      const totals = new Float64Array(this.classes);
      for (const row of next.rows) totals[this.labels[row]!]! += weights[row]!;
      const total = totals.reduce((a, b) => a + b);
      totals.forEach((weight, k) => (this.nodes.shares[node * this.classes + k] = weight / total));
      const split =
        depth < growth.maxDepth && !totals.includes(total) && this.bestSplit(next, totals, growth);
      if (!split) continue;

      const chosen = next.entries.slice(split.from, split.to).map((at) => this.rows[at]!);
      this.nodes.feature[node] = this.features[next.entries[split.from]!]!;
      this.nodes.threshold[node] = split.threshold;
      const below = (this.nodes.below[node] = this.addNode());
      this.addNode();
      for (const row of chosen) above[row] = 1;
      const [rows, parts] = [
        partition(next.rows, spare, itself, above),
        partition(next.entries, spare, this.rows, above),
      ];
      for (const row of chosen) above[row] = 0;
      for (const side of [0, 1])
        pending.push({ node: below + side, depth: depth + 1, rows: rows[side]!, entries: parts[side]! });
    }
    return root;
  }

  /** The entries that go above, as a range of the node's own. */
  private bestSplit(
    node: Pending,
    totals: Float64Array,
    { weights, featureShare, random }: Growth,
  ): Split | undefined {
    const { entries } = node;
    const { features } = this;
    const untried: number[] = [];
    let best: Split | undefined;
    for (let from = 0; from < entries.length; from++) {
      if (from > 0 && features[entries[from]!] === features[entries[from - 1]!]) continue;
      if (random() >= featureShare) untried.push(from);
      else {
        const split = this.splitOn(from, node, totals, weights);
        if (split && (!best || split.purity > best.purity)) best = split;
      }
    }
    while (!best && untried.length > 0) {
      best = this.splitOn(
        untried.splice(Math.floor(random() * untried.length), 1)[0]!,
        node,
        totals,
        weights,
      );
    }
    return best;
  }

  /** The best threshold of the feature whose entries begin at `from`. */
  private splitOn(
    from: number,
    { entries, rows }: Pending,
    totals: Float64Array,
    weights: Float64Array,
  ): Split | undefined {
    const { features, values, above } = this;
    const feature = features[entries[from]!];
    let best: Split | undefined;
    above.fill(0);
    for (let to = from + 1, more = true; more && to - from < rows.length; to++) {
      const at = entries[to - 1]!;
      above[this.labels[this.rows[at]!]!]! += weights[this.rows[at]!]!;
      more = to < entries.length && features[entries[to]!] === feature;
      const lower = more ? values[entries[to]!]! : 0;
      if (values[at]! - lower < MIN_GAP) continue;

      let high = 0;
      let low = 0;
      let highSquares = 0;
      let lowSquares = 0;
      for (let k = 0; k < totals.length; k++) {
        high += above[k]!;
        low += totals[k]! - above[k]!;
        highSquares += above[k]! ** 2;
        lowSquares += (totals[k]! - above[k]!) ** 2;
      }
      const purity = highSquares / high + (low > 0 ? lowSquares / low : 0);
      if (!best || purity > best.purity) best = { from, to, purity, threshold: (values[at]! + lower) / 2 };
    }
    return best;
  }

  private addNode(): number {
    const { feature, threshold, below, shares } = this.nodes;
    for (let k = 0; k < this.classes; k++) shares.push(0);
    threshold.push(0);
    below.push(0);
    return feature.push(-1) - 1;
  }
}
