import { html as template } from 'hono/html';
import type { HtmlEscapedString } from 'hono/utils/html';

export type Markup = HtmlEscapedString;
export type Content = Markup | string | number | false | undefined | Content[];

/** Escapes every value that is not markup itself. */
export function html(strings: TemplateStringsArray, ...values: Content[]): Markup {
  return template(strings, ...values) as Markup;
}

export const NONE = '–';

export const whole = (value: number): string => value.toLocaleString('en');
export const decimal = (value: number | null, digits: number): string => value?.toFixed(digits) ?? NONE;
export const percent = (share: number | null): string =>
  share === null ? NONE : `${Math.round(100 * share)}%`;
export const ratio = (part: number, total: number): number | null => (total > 0 ? part / total : null);
export const pValue = (p: number): string => (p < 0.001 ? 'p < 0.001' : `p = ${p.toFixed(3)}`);

/** A topic's or aspect's name, as words. */
export function words(name: string): string {
  return name.charAt(0).toUpperCase() + name.slice(1).replaceAll('_', ' ');
}

export function day(date: string): string {
  return new Date(`${date.slice(0, 10)}T00:00Z`).toLocaleDateString('en-GB', {
    day: 'numeric',
    month: 'short',
    year: 'numeric',
    timeZone: 'UTC',
  });
}

export function card(title: string, note: Content, body: Content, wide = false): Markup {
  return html`<section class="card${wide ? ' wide' : ''}"><h2>${title}</h2><p class="note">${note}</p>${body}</section>`;
}

/** The first column holds names, and the others figures. A column with none is left out. */
export function table(heads: string[], rows: Content[][]): Markup {
  const [first = 0, ...shown] = [...heads.keys()].filter(
    (i) => i === 0 || rows.some((row) => row[i] !== NONE),
  );
  const cells = (row: Content[]): Markup =>
    html`<tr><th scope="row">${row[first]}</th>${shown.map((i) => html`<td data-head="${heads[i]}">${row[i]}</td>`)}</tr>`;
  return html`<table class="${heads.length > 5 ? 'broad' : ''}"><thead><tr>${[first, ...shown].map((i) => html`<th scope="col">${heads[i]}</th>`)}</tr></thead><tbody>${rows.map(cells)}</tbody></table>`;
}
