/**
 * A weight for each example, averaging 1, that lifts the rare classes. With `power` 1 every class counts
 * equally; with 0.5 the gap between them is halved on a log scale.
 */
export function balancedWeights(labels: readonly string[], power: number): number[] {
  const counts = new Map<string, number>();
  for (const label of labels) counts.set(label, (counts.get(label) ?? 0) + 1);
  const total = [...counts.values()].reduce((sum, count) => sum + count ** (1 - power), 0);
  return labels.map((label) => (counts.get(label)! ** -power * labels.length) / total);
}
