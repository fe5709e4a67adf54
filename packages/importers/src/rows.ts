import type { Kind } from '@coursepulse/events';
import type { ColumnChoices } from './choices.js';
import type { DateOrder } from './dates.js';
import type { RatingScale } from './rating-scale.js';

/** Values under their field names, not yet validated. */
export type Values = Record<string, unknown>;

/** Something sound, but of no use here. */
export interface Skip {
  skip: string;
  /** Set if it would be of use as another kind of input. */
  belongsTo?: Kind;
}

export interface Found {
  values: Values;
  /** The source holds more than these values, so its text must not be stored. */
  partial?: boolean;
  /** Read under the fields' own names. Stored ids depend on which of these rows are accepted. */
  exact?: boolean;
}

/** What one row or event holds. It may hold several: a quiz attempt has an answer for each question. */
export type Reading = Found | Skip | { fault: string; kept?: string };

export interface FailedRow {
  line: number;
  text: string;
  fault: string;
  /** What a dead letter may keep, if that is less than the text. */
  kept?: string;
}

export type Row = FailedRow | ({ line: number; text: string } & Found);

export interface Mapping {
  /** A sentence or two that say how the file is read. */
  text: string;
  /** Every column that was read has its field's name, and no other looks like a field. */
  obvious: boolean;
}

export interface ReadOptions extends ColumnChoices {
  encoding?: string;
  dateOrder?: DateOrder;
  ratingScale?: RatingScale;
  /** Values for fields that a row leaves empty or lacks. */
  set?: Record<string, string>;
  sheet?: string;
  /** The quiz that a Moodle grades file is of. */
  quiz?: string;
  /** Called with the size of each piece of the file as it is read. */
  onBytes?: (count: number) => void;
  /** Called for each row or event that is skipped. These are not among the rows. */
  onSkip?: (skip: Skip, line: number, path: string) => void;
  onMapping?: (mapping: Mapping, path: string) => void;
}

export interface Table {
  /** The header's names. JSON has none. */
  names?: string[];
  /** Rows in order, a block at a time. Empty rows and repeats of the header are no rows. */
  blocks: AsyncGenerator<Row[]>;
  /** Lets go of the file. Only needed if its blocks are never asked for. */
  close?: () => void;
}

/** Adds the readings of one line to `rows`, and reports those that are skipped. */
export type Collect = (rows: Row[], readings: Reading[], line: number, text: string) => void;

export function collector(path: string, { onSkip }: ReadOptions): Collect {
  return (rows, readings, line, text) => {
    for (const [i, reading] of readings.entries()) {
      if ('skip' in reading) onSkip?.(reading, line, path);
      // Each record of a page stands for itself, or the page would be counted and digested once for each.
      else rows.push({ line, text: readings.length > 1 ? JSON.stringify([i, reading]) : text, ...reading });
    }
  };
}
