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

export function sigmoid(logOdds: number): number {
  return 1 / (1 + Math.exp(-logOdds));
}

export function logit(probability: number): number {
  return Math.log(probability / (1 - probability));
}

export function dot(a: Float64Array, b: Float64Array): number {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += a[i]! * b[i]!;
  return sum;
}
