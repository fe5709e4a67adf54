import { pairs, sum } from 'd3-array';
import { picture, text, upright } from './svg.js';

export interface Roc {
  auc: number;
  /** False and true positive rates, as the threshold falls. */
  points: [number, number][];
}

const [LEFT, TOP, SIDE, LEGEND] = [60, 16, 400, 300];
/** Okabe and Ito's colours, then the same dashed. */
const COLOURS = ['#0072b2', '#d55e00', '#009e73', '#cc79a7', '#e69f00', '#56b4e9', '#000000'];

/** Both sides must occur. Rows with equal scores make one step, so their order plays no part. */
export function roc(rows: readonly { score: number; positive: boolean }[]): Roc {
  const positives = sum(rows, ({ positive }) => Number(positive));
  const points: Roc['points'] = [[0, 0]];
  let hits = 0;
  rows
    .toSorted((a, b) => b.score - a.score)
    .forEach(({ score, positive }, i, sorted) => {
      hits += Number(positive);
      if (sorted[i + 1]?.score !== score)
        points.push([(i + 1 - hits) / (rows.length - positives), hits / positives]);
    });
  return { auc: sum(pairs(points), ([[x0, y0], [x1, y1]]) => ((x1 - x0) * (y0 + y1)) / 2), points };
}

export function rocPicture(curves: readonly (Roc & { name: string })[]): string {
  const x = (rate: number): number => Math.round(LEFT + rate * SIDE);
  const y = (rate: number): number => Math.round(TOP + (1 - rate) * SIDE);
  const line = (points: string[], style: string): string =>
    `<polyline points="${[...new Set(points)].join(' ')}" fill="none" ${style}/>`;
  const grid = [0, 0.2, 0.4, 0.6, 0.8, 1].flatMap((rate) => [
    line([`${x(rate)},${y(0)}`, `${x(rate)},${y(1)}`], 'stroke="#e5e5e5"'),
    line([`${x(0)},${y(rate)}`, `${x(1)},${y(rate)}`], 'stroke="#e5e5e5"'),
    text(rate.toFixed(1), x(rate), y(0) + 14, 'text-anchor="middle"'),
    text(rate.toFixed(1), x(0) - 8, y(rate), 'text-anchor="end"'),
  ]);
  const drawn = curves.flatMap(({ name, auc, points }, i) => {
    const style = `stroke="${COLOURS[i % COLOURS.length]}" stroke-width="2"${i < COLOURS.length ? '' : ' stroke-dasharray="5 3"'}`;
    const row = TOP + 10 + 22 * i;
    return [
      line(
        points.map(([across, up]) => `${x(across)},${y(up)}`),
        style,
      ),
      line([`${x(1) + 20},${row}`, `${x(1) + 44},${row}`], style),
      text(`${name} (AUC ${auc.toFixed(3)})`, x(1) + 52, row),
    ];
  });
  return picture('ROC curves', x(1) + LEGEND, y(0) + 50, [
    ...grid,
    line([`${x(0)},${y(0)}`, `${x(1)},${y(1)}`], 'stroke="#aaa" stroke-dasharray="2 4"'),
    text('false positive rate', x(0.5), y(0) + 36, 'text-anchor="middle" font-weight="bold"'),
    text('true positive rate', 16, y(0.5), `text-anchor="middle" font-weight="bold" ${upright(16, y(0.5))}`),
    ...drawn,
  ]);
}
