/** The causes kept for a summary. Any others are only counted. */
const MAX_CAUSES = 20;

/** Counts rows by cause, and notes where each cause was first seen. */
export class Causes extends Map<string, { count: number; firstAt: string }> {
  add(cause: string, at: string): void {
    const known = this.get(cause);
    if (known) known.count++;
    else if (this.size < MAX_CAUSES) this.set(cause, { count: 1, firstAt: at });
  }
}
