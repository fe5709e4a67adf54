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

export function activeNote(worker: string, what = 'model'): string {
  return `The ${what} is active. Run your files again to relabel them, and restart any ${worker} worker.`;
}

export function courseName({ org_id, course_id }: { org_id: string; course_id: string }): string {
  return (org_id && `${org_id}: `) + (course_id || '(no course)');
}
