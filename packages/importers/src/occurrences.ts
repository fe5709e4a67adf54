/** Counts how often each digest has been seen. Digests seen once, nearly all of them, take 16 to 32 bytes. */
export class Occurrences {
  private slots = new Float64Array(1024);
  private size = 0;
  private readonly repeats = new Map<number, number>();

  /** Returns 0 the first time, then 1, 2 and so on. */
  next(hexDigest: string): number {
    const key = parseInt(hexDigest.slice(0, 13), 16) + 1;
    const slot = this.find(key);
    if (this.slots[slot] === key) {
      const count = (this.repeats.get(key) ?? 0) + 1;
      this.repeats.set(key, count);
      return count;
    }
    this.slots[slot] = key;
    if (++this.size * 2 > this.slots.length) this.grow();
    return 0;
  }

  private find(key: number): number {
    const mask = this.slots.length - 1;
    let slot = key & mask;
    while (this.slots[slot] !== 0 && this.slots[slot] !== key) slot = (slot + 1) & mask;
    return slot;
  }

  private grow(): void {
    const keys = this.slots;
    this.slots = new Float64Array(keys.length * 2);
    for (const key of keys) if (key !== 0) this.slots[this.find(key)] = key;
  }
}
