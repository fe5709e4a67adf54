import { greatest, range, sum } from 'd3-array';
import { classOf } from '../belief.js';

const TILTS = range(11).map((tenths) => tenths / 10);

/**
 * The tilt with the highest macro-F1, were the calibrated probabilities the truth. That expectation is far
 * steadier than the score on the labels themselves, where a few posts would pick the threshold.
 */
export function fitTilt(posts: readonly Float64Array[], prior: readonly number[]): number {
  const supports = prior.map((_, k) => sum(posts, (probabilities) => probabilities[k]));
  return greatest(TILTS, (tilt) => {
    const [hits, claimed] = [prior.map(() => 0), prior.map(() => 0)];
    for (const probabilities of posts) {
      const chosen = classOf({ probabilities, prior, tilt });
      hits[chosen]! += probabilities[chosen]!;
      claimed[chosen]!++;
    }
    return sum(hits, (found, k) => found / (supports[k]! + claimed[k]!));
  })!;
}
