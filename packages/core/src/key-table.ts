const MAX_LOAD = 0.75;

/**
 * A hash table of numbers in one typed array, several times smaller than a `Map` and outside the heap. A row is a
 * whole-number key, which is never 0 and whose low bits are well spread, and then its values.
 */
export class KeyTable<Cells extends Int32Array | Float64Array> {
  /** Replaced whenever a row is added. */
  cells: Cells;
  private size = 0;

  constructor(
    private readonly Cells: new (length: number) => Cells,
    private readonly width = 1,
  ) {
    this.cells = new Cells(8 * width);
  }

  /** Where the key's row starts in `cells`, or -1. */
  find(key: number): number {
    const at = this.placeOf(key);
    return this.cells[at] === key ? at : -1;
  }

  has(key: number): boolean {
    return this.find(key) >= 0;
  }

  /** Where the key's row starts. A new row's values are 0. */
  add(key: number): number {
    const known = this.find(key);
    if (known >= 0) return known;
    if (++this.size * this.width > MAX_LOAD * this.cells.length) this.grow();
    const at = this.placeOf(key);
    this.cells[at] = key;
    return at;
  }

  private placeOf(key: number): number {
    const { cells, width } = this;
    // Small integers throughout, because a remainder of doubles is many times slower.
    let at = ((key & 0x3fffffff) % ((cells.length / width) | 0)) * width;
    while (cells[at] !== 0 && cells[at] !== key) if ((at += width) === cells.length) at = 0;
    return at;
  }

  private grow(): void {
    const { cells: old, width } = this;
    this.cells = new this.Cells(Math.ceil((1.5 * old.length) / width) * width);
    for (let from = 0; from < old.length; from += width) {
      if (old[from] === 0) continue;
      const to = this.placeOf(old[from]!);
      for (let i = 0; i < width; i++) this.cells[to + i] = old[from + i]!;
    }
  }
}
