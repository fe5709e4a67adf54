import { escapeUTF8 } from 'entities';
import type { Comparison } from './metrics.js';

const [CELL, CHARACTER, MARGIN, MAX_LABEL] = [48, 7.5, 40, 40];

function shown(label: string): string {
  const short = label.length > MAX_LABEL ? `${label.slice(0, MAX_LABEL - 1)}…` : label;
  // XML has no way to write these.
  return escapeUTF8(short.toWellFormed().replace(/[\p{Cc}\uFFFE\uFFFF]/gu, ' '));
}

/** A confusion matrix as SVG. A cell shows its count, and is shaded by its share of the row. */
export function confusionPicture(
  { classes, confusion }: Comparison,
  axes: { rows: string; columns: string },
): string {
  const longest = Math.min(Math.max(...classes.map(({ label }) => label.length)), MAX_LABEL);
  const start = MARGIN + Math.ceil(longest * CHARACTER);
  const end = start + classes.length * CELL;
  const centre = (k: number): number => start + (k + 0.5) * CELL;
  const text = (content: string, x: number, y: number, style: string): string =>
    `<text x="${x}" y="${y}" dy="0.35em" ${style}>${shown(content)}</text>`;
  const upright = (x: number, y: number): string => `transform="rotate(-90 ${x} ${y})"`;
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
  const size = end + 16;
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${size}" height="${size}" viewBox="0 0 ${size} ${size}" font-family="sans-serif" font-size="13" role="img">
<title>Confusion matrix</title>
<rect width="100%" height="100%" fill="#fff"/>
${text(axes.columns, middle, 16, 'text-anchor="middle" font-weight="bold"')}
${text(axes.rows, 16, middle, `text-anchor="middle" font-weight="bold" ${upright(16, middle)}`)}
${parts.join('\n')}
</svg>
`;
}
