import { groups, range, shuffler } from 'd3-array';
import { randomLcg } from 'd3-random';

/** Each row's fold. Every fold gets a like share of each label, and rows with one key share a fold. */
export function stratifiedFolds(
  rows: readonly { key: string; label: string }[],
  count: number,
  seed: number,
): number[] {
  const copies = groups(range(rows.length), (i) => rows[i]!.key).map(([, members]) => members);
  const byLabel = groups(shuffler(randomLcg(seed))(copies), ([first]) => rows[first!]!.label);
  const folds = new Array<number>(rows.length);
  byLabel
    .flatMap(([, members]) => members)
    .forEach((members, turn) => {
      for (const i of members) folds[i] = turn % count;
    });
  return folds;
}
