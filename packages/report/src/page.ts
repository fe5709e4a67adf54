import { raw } from 'hono/html';
import { type Content, html, type Markup, whole } from './markup.js';
import { advice, courseScore } from './sections/evaluation.js';
import { alerts, courseTable, headlines } from './sections/health.js';
import { atRisk, hardest, mastery } from './sections/learning.js';
import { ratingGroups, topics, triage, tweets } from './sections/opinion.js';
import { weeks } from './sections/weeks.js';
import { STYLE } from './style.js';
import type { View } from './view.js';

const SECTIONS = [
  headlines,
  alerts,
  courseTable,
  advice,
  courseScore,
  weeks,
  topics,
  ratingGroups,
  tweets,
  triage,
  mastery,
  hardest,
  atRisk,
];

/** One course's page, or the overview. `extra` goes in the footer. */
export async function page(view: View, extra?: Content): Promise<Markup> {
  const [sections, mixed, counts, [named]] = await Promise.all([
    Promise.all(SECTIONS.map((section) => section(view))),
    view.rows<{ task: string }>(
      'SELECT DISTINCT task FROM label_models WHERE $scope AND mixed ORDER BY task',
    ),
    view.rows<{ kind: string; count: number; latest: string }>(
      'SELECT kind, sum(records) AS count, max(as_of) AS latest FROM pipeline_counts WHERE $scope GROUP BY kind ORDER BY count DESC',
    ),
    view.course
      ? view.rows<{ title: string }>('SELECT title FROM course_health WHERE $scope')
      : [{ title: 'All courses' }],
  ]);
  const overview = view.course && view.medium.link();
  const stored = counts
    .map(({ kind, count }) => `${whole(count)} ${kind}${count === 1 ? '' : 's'}`)
    .join(', ');
  return html`<header class="top"><p class="brand">coursepulse${overview && html` / <a href="${overview}">All courses</a>`}</p><h1>${named.title || '(no course)'}</h1>
      <p class="note">${counts[0] ? `As of ${counts[0].latest.slice(0, 16)} UTC. Select a number, bar or point to see the records behind it.` : 'There is no data yet.'}</p>
      ${mixed.length > 0 && html`<p class="note"><strong>The ${mixed.map(({ task }) => task).join(', ')} labels come from more than one model, so a change over time may be the model's.</strong> <code>coursepulse relabel</code> mends that.</p>`}</header>
    <div class="cards">${sections}</div>
    <footer>${stored && `From ${stored}. `}Topics, sentiment and forum labels are a model's, so read a few records before acting on a number.${extra}</footer>`;
}

/** No page runs a script of its own, or loads anything from elsewhere. */
export function document(body: Content, head?: Content): string {
  const policy = `default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'${head ? "; script-src 'self'; connect-src 'self'" : ''}`;
  return String(html`<!doctype html><html lang="en"><head><meta charset="utf-8" /><meta http-equiv="content-security-policy" content="${policy}" />
    <meta name="viewport" content="width=device-width, initial-scale=1" /><title>coursepulse</title><link rel="icon" href="data:," /><style>${raw(STYLE)}</style>${head}</head><body>${body}</body></html>`);
}
