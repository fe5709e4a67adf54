import { type Columns, columnsOf } from './columns.js';
import { type Algorithm, rowByRow, type Sample } from './shape.js';

export const NEIGHBOURS = 5;

/** Finds the rows nearest to a sample by Euclidean distance, nearest first. Of equals, the earlier row wins. */
export function nearestIn(
  { starts, rows, values }: Columns,
  size: number,
): (sample: Sample, count: number) => number[] {
  const squares = new Float64Array(size);
  rows.forEach((row, at) => (squares[row]! += values[at]! ** 2));
  // Less the sample's own square, which is the same for every row.
  const distances = new Float64Array(size);

  return (sample, count) => {
    distances.set(squares);
    sample.indices.forEach((feature, j) => {
      const twice = 2 * sample.values[j]!;
      for (let at = starts[feature]!; at < starts[feature + 1]!; at++)
        distances[rows[at]!]! -= twice * values[at]!;
    });
    const nearest: number[] = [];
    for (let row = 0, bound = Infinity; row < size; row++) {
      if (distances[row]! >= bound) continue;
      nearest.push(row);
      nearest.sort((a, b) => distances[a]! - distances[b]!).splice(count);
      if (nearest.length === count) bound = distances[nearest.at(-1)!]!;
    }
    return nearest;
  };
}

export const nearestNeighbours: Algorithm<Columns & Record<'labels', Int32Array>> = {
  fit: ({ samples, features }) => ({
    ...columnsOf(samples, features),
    labels: Int32Array.from(samples, ({ label }) => label),
  }),

  open({ labels, ...columns }, { classes }) {
    const nearest = nearestIn(columns, labels.length);
    return rowByRow((sample) => {
      const shares = new Float64Array(classes);
      const rows = nearest(sample, NEIGHBOURS);
      for (const row of rows) shares[labels[row]!]! += 1 / rows.length;
      return shares;
    });
  },
};
