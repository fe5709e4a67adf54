import { shuffler } from 'd3-array';
import { randomLcg } from 'd3-random';

/** Each row's fold. Every fold gets a like share of each label, and rows with one key share a fold. */
export function stratifiedFolds(
  rows: readonly { key: string; label: string }[],
  count: number,
  seed: number,
): number[] {
  const copies = [...Map.groupBy(rows.keys(), (i) => rows[i]!.key).values()];
  const byLabel = Map.groupBy(shuffler(randomLcg(seed))(copies), ([first]) => rows[first!]!.label);
  const folds = new Array<number>(rows.length);
  [...byLabel.values()].flat().forEach((members, turn) => {
    for (const i of members) folds[i] = turn % count;
  });
  return folds;
}
