import { randomLcg } from 'd3-random';
import { columnsOf } from './columns.js';
import { nearestIn, NEIGHBOURS } from './neighbours.js';
import type { Labelled, TrainingSet } from './shape.js';

function between(from: Labelled, to: Labelled, share: number): Labelled {
  const point = new Map([...from.indices].map((feature, j) => [feature, (1 - share) * from.values[j]!]));
  to.indices.forEach((feature, j) => point.set(feature, (point.get(feature) ?? 0) + share * to.values[j]!));
  return {
    indices: Int32Array.from(point.keys()),
    values: Float32Array.from(point.values()),
    label: from.label,
    weight: from.weight,
  };
}

/** Makes every class as large as the largest, with points between a row and one of its class's five nearest. */
export function smote(set: TrainingSet): TrainingSet {
  const random = randomLcg(set.seed);
  const classes = [...Map.groupBy(set.samples, ({ label }) => label).values()];
  const largest = Math.max(...classes.map(({ length }) => length));
  const made = classes.flatMap((members) => {
    const nearest = nearestIn(columnsOf(members, set.features), members.length);
    const known = new Map<number, number[]>();
    return Array.from({ length: largest - members.length }, () => {
      const row = Math.floor(random() * members.length);
      if (!known.has(row))
        known.set(
          row,
          nearest(members[row]!, NEIGHBOURS + 1).filter((other) => other !== row),
        );
      const others = known.get(row)!;
      return between(members[row]!, members[others[Math.floor(random() * others.length)] ?? row]!, random());
    });
  });
  return { ...set, samples: [...set.samples, ...made] };
}
