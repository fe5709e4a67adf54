import { digest } from '@coursepulse/events';
import { plainName } from '../aliases.js';
import { chosenColumns, NO_COLUMN } from '../choices.js';
import { Occurrences } from '../occurrences.js';
import { textOf, withoutPoint } from '../pick.js';
import type { Collect, Reading, ReadOptions, Row } from '../rows.js';

/** How one tutor's export is read as attempts. */
export interface Tutor {
  description: string;
  read: (cells: readonly unknown[]) => Reading[];
  /** For an export in which one attempt is spread over rows. */
  regroup?: (blocks: AsyncIterable<Row[]>, collect: Collect) => AsyncGenerator<Row[]>;
}

/** Gives a row's cell as trimmed text, or nothing if it is empty. */
export type Cell = (cells: readonly unknown[]) => string | undefined;

/** Finds a tutor's columns, and notes which are used. */
export class TutorHeader {
  readonly used: number[] = [];
  private readonly plain: string[];

  constructor(
    readonly names: readonly string[],
    readonly options: ReadOptions,
  ) {
    this.plain = names.map(plainName);
  }

  has(...names: string[]): boolean {
    return names.some((name) => this.plain.includes(plainName(name)));
  }

  /** The first of these columns that the row has a value in. */
  cell(...names: string[]): Cell {
    return this.cellAt(names.map((name) => this.plain.indexOf(plainName(name))).filter((i) => i >= 0));
  }

  /** Whether the user has chosen the field's column, or that it has none. */
  isChosen(field: string): boolean {
    const choice = this.options.map?.[field];
    return choice === NO_COLUMN || chosenColumns(this.names, choice).length > 0;
  }

  /** As `cell`, unless the user has chosen the field's column. */
  field(field: string, ...names: string[]): Cell {
    const chosen = chosenColumns(this.names, this.options.map?.[field]);
    return this.isChosen(field) ? this.cellAt(chosen) : this.cell(...names);
  }

  cellAt(indexes: number[]): Cell {
    this.used.push(...indexes);
    return (cells) => {
      for (const index of indexes) {
        const text = textOf(cells[index]);
        // R writes NA for an empty cell, and many of these exports have been through it.
        if (text && text !== 'NA') return withoutPoint(text);
      }
      return undefined;
    };
  }
}

/** Numbers the repeats of an id within its scope, so that the second does not replace the first. */
export function distinctIds(): (id: string, ...scope: unknown[]) => string {
  const occurrences = new Occurrences();
  return (id, ...scope) => {
    const before = occurrences.next(digest(id, ...scope));
    return before > 0 ? `${id} (${before + 1})` : id;
  };
}
