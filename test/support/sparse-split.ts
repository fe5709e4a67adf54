import { randomLcg } from 'd3-random';

const FEATURES = 60;

/** Noisy word counts in three classes of unequal size. scikit-learn's answers for them are in test/fixtures. */
export function sparseSplit() {
  const random = randomLcg(7);
  const samples = Array.from({ length: 700 }, () => {
    const label = Math.floor(3 * random() ** 1.5);
    const word = () =>
      random() < 0.45 ? label * 8 + Math.floor(random() * 12) : Math.floor(random() * FEATURES);
    const indices = Int32Array.from(new Set(Array.from({ length: 6 }, word)));
    return { indices, values: Float32Array.from(indices, () => 0.2 + 0.4 * random()), label, weight: 1 };
  });
  return { train: samples.slice(0, 400), test: samples.slice(400), features: FEATURES };
}
