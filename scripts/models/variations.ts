import { range } from 'd3-array';
import { randomLcg } from 'd3-random';

const MAX_WORDS = 24;
const SWAPPED_SHARE = 0.25;

/**
 * Synthetic texts near the given ones, on which a teacher can show what it knows: a part of one, parts of two, or one
 * with some words swapped for others (after Tang et al. 2019).
 */
export function variationsOf(texts: readonly string[], count: number): string[] {
  const random = randomLcg(1);
  const below = (limit: number): number => Math.floor(random() * limit);
  const pick = <T>(items: readonly T[]): T => items[below(items.length)]!;
  const sentences = texts.map((text) => text.split(/\s+/)).filter((words) => words.length > 2);
  const running = sentences.flat();
  // Half of the swaps take any word alike, so that rare words are met too.
  const distinct = [...new Set(running.map((word) => word.toLowerCase()).filter((word) => /^[a-z]+$/.test(word)))];

  const part = (most: number): string[] => {
    const words = pick(sentences);
    const length = 2 + below(Math.min(words.length, most) - 1);
    const from = pick([0, words.length - length, below(words.length - length + 1)]);
    return words.slice(from, from + length);
  };
  const makers = [
    () => part(MAX_WORDS),
    () => [...part(MAX_WORDS / 2), ...part(MAX_WORDS / 2)],
    () => pick(sentences).slice(0, MAX_WORDS).map((word) => (random() < SWAPPED_SHARE ? pick(pick([running, distinct])) : word)),
  ];
  return range(count).map((i) => makers[i % makers.length]!().join(' '));
}
