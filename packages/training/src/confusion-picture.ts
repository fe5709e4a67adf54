import type { Comparison } from './metrics.js';
import { MAX_LABEL, picture, text, upright } from './svg.js';

const [CELL, CHARACTER, MARGIN] = [48, 7.5, 40];

/** A confusion matrix as SVG. A cell shows its count, and is shaded by its share of the row. */
export function confusionPicture(
  { classes, confusion }: Comparison,
  axes: { rows: string; columns: string },
): string {
  const longest = Math.min(Math.max(...classes.map(({ label }) => label.length)), MAX_LABEL);
  const start = MARGIN + Math.ceil(longest * CHARACTER);
  const end = start + classes.length * CELL;
  const centre = (k: number): number => start + (k + 0.5) * CELL;
  const middle = (start + end) / 2;

  const parts = classes.flatMap(({ label, support }, row) => [
    text(label, start - 8, centre(row), 'text-anchor="end"'),
    text(label, centre(row), start - 8, upright(centre(row), start - 8)),
    ...confusion[row]!.flatMap((count, column) => {
      const share = count / (support || 1);
      const place = `x="${start + column * CELL}" y="${start + row * CELL}" width="${CELL - 1}" height="${CELL - 1}"`;
      const ink = share > 0.6 ? '#fff' : count > 0 ? '#111' : '#999';
      return [
        `<rect ${place} fill="#08519c" fill-opacity="${(0.04 + 0.96 * share).toFixed(3)}"/>`,
        text(String(count), centre(column), centre(row), `text-anchor="middle" fill="${ink}"`),
      ];
    }),
  ]);
  return picture('Confusion matrix', end + 16, end + 16, [
    text(axes.columns, middle, 16, 'text-anchor="middle" font-weight="bold"'),
    text(axes.rows, 16, middle, `text-anchor="middle" font-weight="bold" ${upright(16, middle)}`),
    ...parts,
  ]);
}
