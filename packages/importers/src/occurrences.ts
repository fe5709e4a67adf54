import { KeyTable } from '@coursepulse/core';

/** Counts how often each digest has been seen. Digests seen once, nearly all of them, take 11 to 16 bytes. */
export class Occurrences {
  private readonly seen = new KeyTable(Float64Array);
  private readonly repeats = new Map<number, number>();

  /** Returns 0 the first time, then 1, 2 and so on. */
  next(hexDigest: string): number {
    const key = parseInt(hexDigest.slice(0, 13), 16) + 1;
    if (!this.seen.has(key)) {
      this.seen.add(key);
      return 0;
    }
    const count = (this.repeats.get(key) ?? 0) + 1;
    this.repeats.set(key, count);
    return count;
  }
}
