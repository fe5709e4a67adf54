/**
 * Two unit vectors of 384: MiniLM's usual sentence embedding, then the same mean over its middle layer.
 * The second keeps more of the wording, which tells topics apart.
 */
export const EMBEDDING_SIZE = 768;

/** Turns logits into probabilities, in place. */
export function softmax(logits: Float64Array): Float64Array {
  const highest = logits[argmax(logits)]!;
  let total = 0;
  for (let i = 0; i < logits.length; i++) total += logits[i] = Math.exp(logits[i]! - highest);
  for (let i = 0; i < logits.length; i++) logits[i]! /= total;
  return logits;
}

export function argmax(values: ArrayLike<number>): number {
  let best = 0;
  for (let i = 1; i < values.length; i++) if (values[i]! > values[best]!) best = i;
  return best;
}

/** Published probabilities have four decimals, so they read the same in Avro, JSON and SQL. */
export function round(probability: number): number {
  return Math.round(probability * 1e4) / 1e4;
}
