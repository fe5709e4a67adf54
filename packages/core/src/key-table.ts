const MAX_LOAD = 0.75;

/**
 * A hash table of numbers in one typed array, several times smaller than a `Map` and outside the heap. A row is a
 * whole-number key, which is never 0 and whose low 30 bits are well spread, and then its values.
 */
export class KeyTable<Cells extends Int32Array | Float64Array> {
  /** Replaced whenever a row is added. */
  cells: Cells;
  private size = 0;
  private rows = 8;

  constructor(
    private readonly Cells: new (length: number) => Cells,
    private readonly width = 1,
  ) {
    this.cells = new Cells(this.rows * width);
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
    if (++this.size > MAX_LOAD * this.rows) this.grow();
    const at = this.placeOf(key);
    this.cells[at] = key;
    return at;
  }

  private placeOf(key: number): number {
    const { cells, width } = this;
    // A product, because a remainder is many times slower.
    let at = (((key & 0x3fffffff) * this.rows * 2 ** -30) | 0) * width;
    while (cells[at] !== 0 && cells[at] !== key) if ((at += width) === cells.length) at = 0;
    return at;
  }

  private grow(): void {
    const { cells: old, width } = this;
    this.rows = Math.ceil(1.5 * this.rows);
    this.cells = new this.Cells(this.rows * width);
    for (let from = 0; from < old.length; from += width) {
      if (old[from] === 0) continue;
      const to = this.placeOf(old[from]!);
      for (let i = 0; i < width; i++) this.cells[to + i] = old[from + i]!;
    }
  }
}
