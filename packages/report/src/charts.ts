import { max } from 'd3-array';
import { scaleLinear, scaleUtc } from 'd3-scale';
import { type Content, day, html, type Markup, percent, whole } from './markup.js';

const SENTIMENTS = ['negative', 'neutral', 'positive'] as const;
export type Sentiments = Record<(typeof SENTIMENTS)[number], number>;

const length = (share: number): string => `${(100 * share).toFixed(2)}%`;

/** Stacked bars on one scale of counts, each followed by its negative share. */
export function sentimentBars(
  rows: (Sentiments & { label: string; opens: (sentiment: string) => Markup })[],
): Markup {
  const totalOf = (row: Sentiments): number => row.negative + row.neutral + row.positive;
  const longest = max(rows, totalOf) ?? 1;
  const bars = rows.map((row) => {
    const parts = SENTIMENTS.filter((name) => row[name] > 0).map(
      (name) =>
        html`<button class="${name}" style="width:${length(row[name] / longest)}" aria-label="${whole(row[name])} ${name}" ${row.opens(name)}>${row[name] / longest > 0.035 * whole(row[name]).length + 0.02 && whole(row[name])}</button>`,
    );
    const share = percent(row.negative / (totalOf(row) || 1));
    return html`<span>${row.label}</span><div class="bar">${parts}</div>${row.negative > 0 ? html`<button class="figure" ${row.opens('negative')}>${share}</button>` : html`<span class="zero">${share}</span>`}`;
  });
  return html`<div class="bars">${bars}</div><p class="legend">${SENTIMENTS.map((name) => html`<span><i class="${name}"></i>${name}</span>`)}</p>`;
}

/** Bars on a scale from 0 to 1. */
export function meters(rows: { label: string; share: number; figure: Content }[]): Markup {
  const bars = rows.map(
    ({ label, share, figure }) =>
      html`<span>${label}</span><div class="bar track"><i class="${share < 0.5 ? 'negative' : 'level'}" style="width:${length(share)}"></i></div><span>${figure}</span>`,
  );
  return html`<div class="bars">${bars}</div>`;
}

/** A share in each week. The line stretches with the page, while its labels and points keep their size. */
export function weeklyLine(points: { week: string; share: number; opens: Markup }[], tone: string): Markup {
  const dates = points.map(({ week }) => new Date(`${week}T00:00Z`));
  const x = scaleUtc([dates[0]!, dates.at(-1)!], [0.02, 0.98]);
  const y = scaleLinear([0, Math.max(0.1, ...points.map(({ share }) => share))], [1, 0]).nice(4);
  const places = points.map(({ share }, i) => [x(dates[i]!), y(share)] as const);
  const grid = y
    .ticks(4)
    .map((tick) => html`<span class="grid" style="top:${length(y(tick))}"><b>${percent(tick)}</b></span>`);
  const dots = points.map(
    ({ week, share, opens }, i) =>
      html`<button class="point" style="left:${length(places[i]![0])};top:${length(places[i]![1])}" aria-label="${day(week)}: ${percent(share)}" data-value="${percent(share)}" ${opens}></button>`,
  );
  return html`<div class="plot ${tone}-line${points.length > 30 ? ' dense' : ''}">${grid}<svg viewBox="0 0 1 1" preserveAspectRatio="none" aria-hidden="true"><polyline points="${places.map((place) => place.map((at) => at.toFixed(4)).join()).join(' ')}"/></svg>${dots}</div>
    <p class="axis"><span>${day(points[0]!.week)}</span><span>${day(points.at(-1)!.week)}</span></p>`;
}
