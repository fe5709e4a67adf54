import { bisectRight, cumsum, sum } from 'd3-array';
import { randomLcg } from 'd3-random';

const [REACH, NEGATIVES, START_RATE, SUBSAMPLING] = [5, 5, 0.025, 1e-3];
/** A small corpus is read more often, so that its vectors move as far. */
const [WORDS_TO_READ, MIN_PASSES, MAX_PASSES] = [5_000_000, 3, 30];
const NOISE_TABLE = 2 ** 20;

/** Skip-gram with negative sampling (Mikolov et al. 2013). Returns `size` numbers for each id below `words`. */
export function trainWord2vec(
  sentences: readonly number[][],
  words: number,
  size: number,
  seed: number,
): Float32Array {
  const random = randomLcg(seed);
  const counts = new Float64Array(words);
  for (const sentence of sentences) for (const id of sentence) counts[id]!++;
  const total = sum(counts);
  const keep = counts.map((count) => (SUBSAMPLING * total) / count).map((ratio) => Math.sqrt(ratio) + ratio);
  const bounds = cumsum(counts, (count) => count ** 0.75);
  const noise = new Int32Array(NOISE_TABLE).map((_, i) =>
    bisectRight(bounds, (i / NOISE_TABLE) * bounds.at(-1)!),
  );

  const vectors = new Float32Array(words * size).map(() => (random() - 0.5) / size);
  const contexts = new Float32Array(words * size);
  const change = new Float32Array(size);

  function learn(word: number, context: number, rate: number): void {
    const own = word * size;
    change.fill(0);
    for (let sample = 0; sample <= NEGATIVES; sample++) {
      const other = sample === 0 ? context : noise[Math.floor(random() * NOISE_TABLE)]!;
      if (sample > 0 && other === context) continue;
      const at = other * size;
      let dot = 0;
      for (let i = 0; i < size; i++) dot += vectors[own + i]! * contexts[at + i]!;
      const step = (Number(sample === 0) - 1 / (1 + Math.exp(-dot))) * rate;
      for (let i = 0; i < size; i++) {
        change[i]! += step * contexts[at + i]!;
        contexts[at + i]! += step * vectors[own + i]!;
      }
    }
    for (let i = 0; i < size; i++) vectors[own + i]! += change[i]!;
  }

  const passes = Math.min(Math.max(Math.round(WORDS_TO_READ / total), MIN_PASSES), MAX_PASSES);
  for (let pass = 0, read = 0; pass < passes; pass++) {
    for (const sentence of sentences) {
      const rate = START_RATE * Math.max(1 - (read += sentence.length) / (passes * total), 1e-4);
      const ids = sentence.filter((id) => random() < keep[id]!);
      ids.forEach((id, centre) => {
        const reach = 1 + Math.floor(random() * REACH);
        const last = Math.min(centre + reach, ids.length - 1);
        for (let at = Math.max(centre - reach, 0); at <= last; at++)
          if (at !== centre) learn(ids[at]!, id, rate);
      });
    }
  }
  return vectors;
}
