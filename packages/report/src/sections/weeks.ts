import { weeklyLine } from '../charts.js';
import type { Evidence } from '../evidence.js';
import { day, html } from '../markup.js';
import type { Section } from '../view.js';

interface Series {
  title: string;
  part: string;
  total: string;
  from: string;
  source: Evidence['source'];
  /** Keeps the records of the part. */
  where?: Evidence['where'];
  tone: string;
}

const SERIES: Series[] = [
  {
    title: 'Negative sentences',
    part: 'negative',
    total: 'positive + neutral + negative',
    from: 'topic_cells',
    source: 'sentences',
    where: { sentiment: 'negative' },
    tone: 'negative',
  },
  {
    title: 'Confused posts',
    part: 'confused',
    total: 'scored',
    from: 'forum_cells',
    source: 'posts',
    where: { confused: 'yes' },
    tone: 'negative',
  },
  {
    title: 'Right answers',
    part: 'credit',
    total: 'attempts',
    from: 'exercise_cells',
    source: 'attempts',
    tone: 'level',
  },
];

const WEEKS = 52;

export const weeks: Section = async (view) => {
  const charts = await Promise.all(
    SERIES.map(async ({ title, part, total, from, source, where, tone }) => {
      const rows = await view.rows<{ week: string; share: number }>(
        `SELECT week, sum(${part}) / sum(${total}) AS share FROM ${from} WHERE $scope AND week IS NOT NULL
         GROUP BY week HAVING sum(${total}) > 0 ORDER BY week DESC LIMIT ${WEEKS}`,
      );
      if (rows.length < 2) return false;
      const points = rows.reverse().map(({ week, share }) => {
        const opens =
          where && share > 0
            ? view.opens(source, `${title} in the week of ${day(week)}`, { ...where, week })
            : view.opens(source, `All ${source} in the week of ${day(week)}`, { week });
        return { week, share, opens };
      });
      return html`<figure><figcaption>${title}</figcaption>${weeklyLine(points, tone)}</figure>`;
    }),
  );
  return (
    charts.some(Boolean) &&
    html`<section class="card wide"><h2>Week by week</h2><p class="note">Shares by event time, in UTC. Undated records are left out.</p><div class="plots">${charts}</div></section>`
  );
};
