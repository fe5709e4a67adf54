import type { Query } from '@coursepulse/core';
import { type Comparison, compareGroups, type Sums } from './manova.js';

/** Whose rating puts a review in a group: its own, or the mean of its course. */
export type Grouping = 'review' | 'course';

export type RatingAnalysis = { reviews: { low: number; high: number } } & (
  | { message: string }
  | (Omit<Comparison, 'variables'> & { topics: (Comparison['variables'][number] & { topic: string })[] })
);

const IN_GROUP: Record<Grouping, string> = {
  review: 'rating_group = {group:String}',
  course: `(org_id, course_id) IN (
    SELECT org_id, course_id FROM review_cells GROUP BY ALL
    HAVING sum(rated) > 0 AND if({group:String} = 'low', sum(stars) / sum(rated) < 2.5, sum(stars) / sum(rated) >= 3.5))`,
};

interface Moment {
  topic: string;
  other_topic: string;
  total: number;
}

function sumsOf(moments: Moment[], topics: string[]): Sums {
  const byPair = new Map<string, number>();
  for (const { topic, other_topic, total } of moments)
    byPair.set(`${topic}\n${other_topic}`, total).set(`${other_topic}\n${topic}`, total);
  const product = (a: string, b: string): number => byPair.get(`${a}\n${b}`) ?? 0;
  return {
    count: product('', ''),
    totals: topics.map((topic) => product('', topic)),
    products: topics.map((a) => topics.map((b) => product(a, b))),
  };
}

/**
 * Compares the topic counts of reviews with 1 or 2 stars and with 4 or 5, in that order. ClickHouse adds the sums up,
 * over the rollup rows that meet `scope`.
 */
export async function compareRatingGroups(
  query: Query,
  grouping: Grouping,
  scope: { where: string; params: object },
): Promise<RatingAnalysis> {
  const [lows = [], highs = []] = await Promise.all(
    ['low', 'high'].map((group) =>
      query<Moment>(
        `SELECT topic, other_topic, toFloat64(sum(product)) AS total FROM topic_moments
         WHERE ${scope.where} AND ${IN_GROUP[grouping]} GROUP BY topic, other_topic`,
        { ...scope.params, group },
      ),
    ),
  );
  const topics = [...new Set([...lows, ...highs].map(({ other_topic }) => other_topic))]
    .filter(Boolean)
    .sort();
  const [low, high] = [sumsOf(lows, topics), sumsOf(highs, topics)];
  const reviews = { low: low.count, high: high.count };
  if (Math.min(low.count, high.count) < 2) {
    const whose = grouping === 'course' ? 'of courses rated' : 'with';
    return {
      reviews,
      message: `Too little data: each group needs 2 reviews with a topic. There are ${low.count} ${whose} 1 or 2 stars, and ${high.count} ${whose} 4 or 5.`,
    };
  }
  const { variables, ...overall } = compareGroups([low, high]);
  return {
    reviews,
    ...overall,
    topics: variables.map((variable, i) => ({ topic: topics[i]!, ...variable })),
  };
}
