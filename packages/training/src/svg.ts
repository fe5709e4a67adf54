import { escapeUTF8 } from 'entities';

export const MAX_LABEL = 40;

export function text(content: string, x: number, y: number, style = ''): string {
  const short = content.length > MAX_LABEL ? `${content.slice(0, MAX_LABEL - 1)}…` : content;
  // XML has no way to write these.
  const safe = escapeUTF8(short.toWellFormed().replace(/[\p{Cc}\uFFFE\uFFFF]/gu, ' '));
  return `<text x="${x}" y="${y}" dy="0.35em" ${style}>${safe}</text>`;
}

export function upright(x: number, y: number): string {
  return `transform="rotate(-90 ${x} ${y})"`;
}

export function picture(title: string, width: number, height: number, parts: string[]): string {
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" font-family="sans-serif" font-size="13" role="img">
<title>${title}</title>
<rect width="100%" height="100%" fill="#fff"/>
${parts.join('\n')}
</svg>
`;
}
