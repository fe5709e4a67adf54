import type { Course, Query } from '@coursepulse/core';
import { toSearch } from './evidence.js';
import { html } from './markup.js';
import { document, page } from './page.js';
import { type Medium, View } from './view.js';

const HTMX = JSON.stringify({ includeIndicatorCSS: false, history: false });
const DOWNLOADS = ['course_health', 'topic_sentiment_weekly', 'review_sentences', 'learners_at_risk'];

const medium: Medium = {
  opens: (evidence) =>
    html`popovertarget="evidence" hx-get="/evidence?${toSearch(evidence).toString()}" hx-target="#evidence"`,
  link: (course) =>
    course ? `/?${new URLSearchParams({ org: course.org_id, course: course.course_id }).toString()}` : '/',
};

/** The dashboard. It asks every few seconds whether there is anything newer than `version`. */
export async function livePage(query: Query, version: string, course?: Course): Promise<string> {
  const filter = course ? `?${new URLSearchParams({ course: course.course_id }).toString()}` : '';
  const downloads = html`<p>Download ${DOWNLOADS.map((view) => html`<span>${view} (<a href="/export/${view}.csv${filter}">CSV</a>, <a href="/export/${view}.parquet${filter}">Parquet</a>)</span> `)}</p>`;
  const again = `${medium.link(course)}${course ? '&' : '?'}seen=${version}`;
  const main = html`<main hx-get="${again}" hx-trigger="every 3s" hx-select="main" hx-swap="outerHTML">${await page(new View(query, medium, course), downloads)}</main>`;
  return document(
    [main, html`<aside id="evidence" popover></aside>`],
    html`<meta name="htmx-config" content="${HTMX}" /><script src="/htmx.js" defer></script>`,
  );
}
