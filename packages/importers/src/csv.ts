import Papa from 'papaparse';
import { MAX_RECORD_LENGTH } from './limits.js';
import { faultIn } from './lines.js';

export interface CsvRecord {
  line: number;
  text: string;
  cells: string[];
  fault?: string;
}

export const STRAY_QUOTE = 'a quote is not closed, or is not doubled inside a quoted field';

export function countLines(text: string): number {
  let count = 0;
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) count++;
  return count;
}

/**
 * Cuts blocks of lines into records. A stray quote would swallow the rows after it, so a record that spans
 * lines must be sound and fit the header. If not, only its first line is given up.
 */
export class CsvReader {
  private pending = '';
  /** How much to parse at once. It shrinks after a fault, so that a file of faults is still read in linear time. */
  private window = MAX_RECORD_LENGTH;

  constructor(
    private readonly delimiter: string,
    private readonly fitsHeader: (cells: string[]) => boolean,
    private line: number,
  ) {}

  /** Call with no block at the end of the file. */
  read(block?: string): CsvRecord[] {
    this.pending += block ?? '';
    const records: CsvRecord[] = [];
    while (this.pending) {
      const slice = this.pending.slice(0, this.pending.indexOf('\n', this.window) + 1 || undefined);
      const atEnd = slice.length === this.pending.length;
      const { used, stop } = this.parse(slice, records);
      this.pending = this.pending.slice(used);

      const mayClose = stop === 'open' && slice.length - used <= MAX_RECORD_LENGTH;
      if (mayClose && atEnd && block !== undefined) break;
      if (stop === 'end' || (mayClose && !atEnd)) {
        this.window = Math.min(2 * Math.max(this.window, slice.length), 2 * MAX_RECORD_LENGTH);
      } else {
        const text = this.pending.slice(0, this.pending.indexOf('\n') + 1);
        records.push({ line: this.line++, text, cells: [], fault: faultIn(text) ?? STRAY_QUOTE });
        this.pending = this.pending.slice(text.length);
        this.window = 0;
      }
    }
    return records;
  }

  private parse(slice: string, records: CsvRecord[]): { used: number; stop: 'end' | 'open' | 'broken' } {
    let used = 0;
    let stop: 'end' | 'open' | 'broken' = 'end';
    // Papa drops a leading byte-order mark without counting it.
    const skipped = slice.startsWith('\uFEFF') ? 1 : 0;
    Papa.parse<string[]>(slice, {
      delimiter: this.delimiter,
      newline: '\n',
      fastMode: false,
      step: ({ data: cells, errors, meta }, parser) => {
        const text = slice.slice(used, meta.cursor + skipped);
        const lines = countLines(text);
        if (errors.length > 0 || (lines > 1 && !this.fitsHeader(cells))) {
          stop = errors[0]?.code === 'MissingQuotes' ? 'open' : 'broken';
          parser.abort();
        } else if (text) {
          records.push({ line: this.line, text, cells, fault: faultIn(text) });
          this.line += lines;
          used += text.length;
        }
      },
    });
    return { used, stop };
  }
}
