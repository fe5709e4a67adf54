/** So few steps that what is made for them dies young, which spares the collector; so many learners that the network has a batch. */
const [STEPS, LEARNERS] = [1_024, 16];

/** Groups learners, by their places, with others who have about as many new answers. */
export function inGroups(lengths: readonly number[]): number[][] {
  const groups: number[][] = [];
  let steps = 0;
  for (const i of [...lengths.keys()].sort((a, b) => lengths[b]! - lengths[a]!)) {
    const last = groups.at(-1);
    if (last && (steps < STEPS || last.length < LEARNERS)) last.push(i);
    else {
      groups.push([i]);
      steps = 0;
    }
    steps += lengths[i]!;
  }
  return groups;
}
