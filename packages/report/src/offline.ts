import type { Course, Query } from '@coursepulse/core';
import { type Evidence, evidenceList, evidencePanel, fetchEvidence, shapeOf, toSearch } from './evidence.js';
import { html, type Markup } from './markup.js';
import { document, page } from './page.js';
import { COURSES, type Health } from './sections/health.js';
import { type Medium, View } from './view.js';

/** The file holds about this many records in all, shared between its numbers. */
const RECORDS = { total: 30_000, least: 5, most: 200 };
/** Keeps a query's parameters within what a server takes. */
const EVIDENCE_A_QUERY = 500;

async function panels(query: Query, all: (Evidence & { id: string })[]): Promise<Markup[]> {
  const limit = Math.max(RECORDS.least, Math.min(RECORDS.most, Math.floor(RECORDS.total / all.length)));
  const more = `These are the first ${limit}. The dashboard of coursepulse serve shows them all.`;
  const result: Markup[] = [];
  for (const sameShape of Map.groupBy(all, shapeOf).values()) {
    // Numbers with different titles may stand for the same records.
    const distinct = [...Map.groupBy(sameShape, ({ where }) => JSON.stringify(where)).values()];
    while (distinct.length > 0) {
      const groups = distinct.splice(0, EVIDENCE_A_QUERY);
      const found = await fetchEvidence(
        query,
        groups.map(([first]) => first!),
        limit + 1,
      );
      groups.forEach((group, i) => {
        for (const evidence of group)
          result.push(
            html`<aside id="${evidence.id}" popover>${evidencePanel(evidence.id, evidence, evidenceList(evidence, found[i]!, limit, more))}</aside>`,
          );
      });
    }
  }
  return result;
}

/** One HTML file with no script: a course's page, or the overview and a page for each course that it lists. */
export async function offlineReport(query: Query, course?: Course): Promise<string> {
  const evidence = new Map<string, Evidence & { id: string }>();
  let listed: Course[] = [];
  const medium: Medium = {
    opens(each) {
      const key = toSearch(each).toString();
      if (!evidence.has(key)) evidence.set(key, { ...each, id: `e${evidence.size}` });
      return html`popovertarget="${evidence.get(key)!.id}"`;
    },
    link(to) {
      if (!to) return course ? undefined : '#';
      const index = listed.findIndex(
        ({ org_id, course_id }) => org_id === to.org_id && course_id === to.course_id,
      );
      return index < 0 ? undefined : `#course-${index + 1}`;
    },
  };
  const front = new View(query, medium, course);
  if (!course) listed = await front.rows<Health>(COURSES);
  const pages = [html`<main class="front">${await page(front)}</main>`];
  for (const [i, each] of listed.entries())
    pages.push(html`<main id="course-${i + 1}" class="inner">${await page(front.within(each))}</main>`);
  return document([pages, await panels(query, [...evidence.values()])]);
}
