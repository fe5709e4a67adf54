/** A figure, and how it is written. */
export interface Figure {
  value: number;
  text: string;
}

export interface Table {
  title: string;
  rows: Record<string, string | Figure>[];
}

const figure =
  (write: (value: number) => string) =>
  (value: number): Figure => ({ value, text: write(value) });
const digits = (value: number, count: number): string =>
  value.toLocaleString('en', { maximumSignificantDigits: count });

export const count = figure((value) => value.toLocaleString('en'));
export const rounded = figure((value) => digits(value, 3));
export const ratio = figure((value) => `${digits(value, value < 1 ? 2 : 3)}×`);
export const score = figure((value) => value.toFixed(3));
export const percent = figure((value) => `${digits(100 * value, 2)}%`);
export const gigabytes = figure((value) => `${(value / 1e9).toFixed(2)} GB`);

export function markdown({ title, rows }: Table): string {
  const columns = [...new Set(rows.flatMap(Object.keys))];
  const line = (cells: (string | Figure | undefined)[]): string =>
    `| ${cells.map((cell) => (typeof cell === 'object' ? cell.text : cell)).join(' | ')} |`;
  return [
    `### ${title}`,
    '',
    line(columns),
    `|${'---|'.repeat(columns.length)}`,
    ...rows.map((row) => line(columns.map((name) => row[name]))),
    '',
  ].join('\n');
}

export function json(results: { machine?: string; tables: Table[] }): string {
  return JSON.stringify(
    results,
    (_, value: unknown) =>
      value && typeof value === 'object' && 'text' in value ? (value as Figure).value : value,
    2,
  );
}
