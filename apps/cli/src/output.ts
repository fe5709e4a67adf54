import { once } from 'node:events';

/** Writes results, waiting while the reader is behind. */
export async function print(lines: readonly string[]): Promise<void> {
  if (lines.length > 0 && !process.stdout.write(`${lines.join('\n')}\n`)) await once(process.stdout, 'drain');
}

/** Remarks go to standard error, so that results can be piped. */
export function note(text: string): void {
  process.stderr.write(`${text}\n`);
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

export function activeNote(what = 'model'): string {
  return `The ${what} is active, and running workers load it by themselves. \`coursepulse relabel\` applies it to stored records.`;
}

/** Lines of left-aligned columns. A producer chooses a position, so no control character reaches the terminal. */
export function columns(rows: readonly string[][]): string[] {
  const widths = rows[0]!.map((_, i) => rows.reduce((widest, row) => Math.max(widest, row[i]!.length), 0));
  return rows.map((row) =>
    row
      .map((cell, i) => cell.replace(/\p{Cc}/gu, ' ').padEnd(widths[i]!))
      .join('  ')
      .trimEnd(),
  );
}

export function courseName({ org_id, course_id }: { org_id: string; course_id: string }): string {
  return (org_id && `${org_id}: `) + (course_id || '(no course)');
}
