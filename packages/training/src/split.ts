import { hash } from 'node:crypto';

/** A score on fewer rows than this says too little to choose or calibrate by. */
export const MIN_HELD_OUT = 20;

/**
 * Which rows to keep out of training: `share` of each label's distinct texts, chosen by a digest. Copies of a text
 * stay on one side, and the order of rows plays no part. None are kept out if they would be too few.
 */
export function holdOut(rows: readonly { text: string; label: string }[], share: number): boolean[] {
  const keyed = rows.map(({ text, label }) => ({ label, key: hash('sha256', text.toLowerCase()) }));
  const chosen = new Set(
    [...Map.groupBy(keyed, ({ label }) => label).values()].flatMap((members) => {
      const keys = [...new Set(members.map(({ key }) => key))].sort();
      return keys.slice(0, Math.floor(keys.length * share));
    }),
  );
  return keyed.map(({ key }) => chosen.size >= MIN_HELD_OUT && chosen.has(key));
}
