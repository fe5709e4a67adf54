import { EMBEDDING_SIZE } from '@coursepulse/inference';

/** The cosine of two of the frozen encoder's embeddings, by their first half: MiniLM's usual sentence vector. */
export function similarity(a: Float32Array, b: Float32Array): number {
  let total = 0;
  for (let i = 0; i < EMBEDDING_SIZE / 2; i++) total += a[i]! * b[i]!;
  return total;
}
