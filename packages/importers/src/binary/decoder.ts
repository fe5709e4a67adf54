import { readSync } from 'node:fs';
import type { GridRow } from '../grid.js';

export type BinaryFormat = 'xlsx' | 'Parquet';

/** A sheet of a workbook, or the one table of a Parquet file. */
export interface Sheet {
  name: string;
  /** Its first rows, as text. The header is among them. */
  top: string[][];
  rows: number;
}

export interface Selection {
  sheet: number;
  /** The header's place in `top`. */
  header: number;
  /** The columns that are needed. */
  used: number[];
}

export interface Decoder {
  sheets: Sheet[];
  /** Throws at once if the selection is past a limit. */
  select: (selection: Selection) => AsyncIterator<GridRow[]> | Iterator<GridRow[]>;
}

/** What the decoding process is asked, and what it answers to each. */
export interface Calls {
  open: (format: BinaryFormat) => Sheet[];
  select: (selection: Selection) => null;
  next: (nothing: null) => GridRow[] | null;
}

/** A refusal follows the file's name in a sentence. */
export type Answer = { result: unknown } | { refusal: string };

/** The file is handed to the process as this descriptor, since it may have no name. */
export const FILE_DESCRIPTOR = 3;
export const BLOCK_ROWS = 1_000;

/** A typed cell, as the value that text or JSON would have held. */
export function plainCell(cell: unknown): unknown {
  if (cell instanceof Date) return cell.toJSON() || 'an invalid date';
  if (typeof cell === 'bigint' || typeof cell === 'number') return String(cell);
  if (typeof cell !== 'object' || cell === null) return cell;
  if (Array.isArray(cell)) return cell.map(plainCell);
  return Object.fromEntries(Object.entries(cell).map(([key, value]) => [key, plainCell(value)]));
}

/** Reads by position, because the descriptor's own may be anywhere. */
export function readRange(file: number, start: number, end: number): ArrayBuffer {
  const bytes = new Uint8Array(end - start);
  readSync(file, bytes, 0, bytes.length, start);
  return bytes.buffer;
}
