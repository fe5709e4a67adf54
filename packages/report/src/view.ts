import type { Course, Query } from '@coursepulse/core';
import type { Evidence } from './evidence.js';
import { type Content, html, type Markup } from './markup.js';
import { scopeOf } from './scope.js';

/** What differs between the offline file and the live dashboard. */
export interface Medium {
  /** The attributes of a button that opens the evidence. */
  opens(evidence: Evidence): Markup;
  /** The address of a course's page, if it has one, or of the overview. */
  link(course?: Course): string | undefined;
}

/** What every section of a page is drawn with. A page shows one course, or all. */
export class View {
  constructor(
    readonly query: Query,
    readonly medium: Medium,
    readonly course?: Course,
  ) {}

  /** Runs SQL in which `$scope` keeps the page's courses. */
  rows<Row>(sql: string): Promise<Row[]> {
    const { where, params } = scopeOf(this.course);
    return this.query<Row>(sql.replaceAll('$scope', where), params);
  }

  /** The same page, with evidence from one course only. */
  within({ org_id, course_id }: Course): View {
    return new View(this.query, this.medium, { org_id, course_id });
  }

  opens(
    source: Evidence['source'],
    title: string,
    where: Evidence['where'] = {},
    span: Pick<Evidence, 'since' | 'before'> = {},
  ): Markup {
    return html`type="button" title="${title}" ${this.medium.opens({ source, title, where: { ...this.course, ...where }, ...span })}`;
  }

  /** A number that opens the records behind it. */
  figure(value: string, ...evidence: Parameters<View['opens']>): Content {
    return /[1-9]/.test(value)
      ? html`<button class="figure" ${this.opens(...evidence)}>${value}</button>`
      : value;
  }

  name(course: Course & { title?: string }): Content {
    const [address, title] = [this.medium.link(course), (course.title ?? course.course_id) || '(no course)'];
    const name = course.org_id ? `${title} (${course.org_id})` : title;
    return address ? html`<a href="${address}">${name}</a>` : name;
  }
}

/** A part of a page. It gives nothing if there is no such data. */
export type Section = (view: View) => Promise<Content>;
