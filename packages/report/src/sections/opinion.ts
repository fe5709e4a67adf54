import { compareRatingGroups } from '@coursepulse/statistics';
import { sentimentBars, type Sentiments } from '../charts.js';
import { card, day, decimal, html, NONE, pValue, table, whole, words } from '../markup.js';
import { scopeOf } from '../scope.js';
import type { Section } from '../view.js';

const SUMS = 'sum(part.negative) AS negative, sum(part.neutral) AS neutral, sum(part.positive) AS positive';

export const topics: Section = async (view) => {
  const rows = await view.rows<Sentiments & { topic: string }>(
    `SELECT topic, ${SUMS} FROM topic_cells AS part WHERE $scope AND topic != '' GROUP BY topic ORDER BY negative + neutral + positive DESC, topic LIMIT 20`,
  );
  const bars = rows.map(({ topic, ...counts }) => ({
    ...counts,
    label: words(topic),
    opens: (sentiment: string) =>
      view.opens('sentences', `${words(topic)}: ${sentiment} sentences`, { topic, sentiment }),
  }));
  return (
    bars.length > 0 &&
    card(
      'What reviewers write about',
      'Sentences by topic and sentiment, and the share that is negative.',
      sentimentBars(bars),
    )
  );
};

export const tweets: Section = async (view) => {
  const rows = await view.rows<Sentiments & { aspect: string }>(
    `SELECT aspect, ${SUMS} FROM tweet_aspects_weekly AS part WHERE $scope GROUP BY aspect ORDER BY negative + neutral + positive DESC, aspect`,
  );
  const bars = rows.map(({ aspect, ...counts }) => ({
    ...counts,
    label: words(aspect),
    opens: (sentiment: string) =>
      view.opens('tweets', `${words(aspect)}: ${sentiment} tweets`, { aspect, sentiment }),
  }));
  return (
    bars.length > 0 &&
    card(
      'What tweets say',
      'Relevant tweets by aspect and stance, and the share that is negative.',
      sentimentBars(bars),
    )
  );
};

export const ratingGroups: Section = async (view) => {
  const analysis = await compareRatingGroups(view.query, 'review', scopeOf(view.course));
  const { low, high } = analysis.reviews;
  const title = 'What sets low ratings apart';
  if ('message' in analysis) return low + high > 0 && card(title, analysis.message, false);
  const effect = ({ test }: (typeof analysis.topics)[number]): number =>
    'message' in test ? -1 : test.eta_squared;
  const rows = analysis.topics
    .toSorted((a, b) => effect(b) - effect(a))
    .slice(0, 10)
    .map(({ topic, means, test }) => [
      words(topic),
      ...['low', 'high'].map((rating_group, i) =>
        view.figure(
          decimal(means[i]!, 2),
          'sentences',
          `${words(topic)} in reviews with ${rating_group} ratings`,
          { topic, rating_group },
        ),
      ),
      'message' in test ? NONE : decimal(test.eta_squared, 3),
      'message' in test ? NONE : pValue(test.p).replace(/^p (= )?/, ''),
    ]);
  const { pillai } = analysis;
  const overall =
    'message' in pillai
      ? pillai.message
      : `Pillai's trace is ${pillai.trace.toFixed(3)}, ${pValue(pillai.p)}.`;
  return card(
    title,
    `Sentences a review, in ${whole(low)} reviews with 1–2 stars and ${whole(high)} with 4–5. ${overall}`,
    table(['Topic', '1–2 ★', '4–5 ★', 'η²', 'p'], rows),
  );
};

export const triage: Section = async (view) => {
  if (!view.course) return false;
  const rows = await view.rows<{ text: string; created_at: string | null }>(
    'SELECT text, created_at FROM open_posts WHERE $scope ORDER BY priority DESC, created_at, record_id',
  );
  const items = rows.map(
    ({ text, created_at }) =>
      html`<li dir="auto">${text}<small>${created_at ? day(created_at) : 'undated'}</small></li>`,
  );
  return (
    items.length > 0 &&
    card(
      'Posts to answer first',
      'The most pressing unanswered posts. The view forum_triage has all.',
      html`<ol>${items}</ol>`,
    )
  );
};
