import { UserError } from '@coursepulse/core';
import { plainName } from './aliases.js';

export interface ColumnChoices {
  /**
   * Field to column, for columns that are not named after their field. A column is a name, or a position such as
   * `#3`, and `-` is none. `text` may have several, as a list or with commas between them.
   */
  map?: Record<string, string | string[]>;
  /** Columns to pass through as attributes. */
  attributes?: readonly string[];
}

export const NO_COLUMN = '-';
const POSITION = /^#\d+$/;

function named(names: readonly string[], name: string): number[] {
  const position = POSITION.test(name.trim()) && !names.includes(name) ? Number(name.trim().slice(1)) : 0;
  const plain = plainName(name);
  return names.flatMap((each, i) => ((position ? i + 1 === position : plainName(each) === plain) ? [i] : []));
}

/** A comma separates columns, unless it is part of a column's name. */
function partsOf(names: readonly string[], choice: string | string[]): string[] {
  return [choice]
    .flat()
    .flatMap((name) => (!/^#\d+,/.test(name) && named(names, name).length > 0 ? [name] : name.split(',')))
    .filter((name) => name !== NO_COLUMN);
}

/** Where the columns that a choice names are. */
export function chosenColumns(names: readonly string[], choice: string | string[] = []): number[] {
  return [...new Set(partsOf(names, choice).flatMap((name) => named(names, name)))];
}

/** Whether a choice is one column by its name, or is meant for another file. */
export function isOneName(names: readonly string[], choice: string | string[]): boolean {
  if (typeof choice !== 'string' || choice === NO_COLUMN) return false;
  const found = chosenColumns(names, choice);
  return found.length === 0 || (found.length === 1 && plainName(names[found[0]!]!) === plainName(choice));
}

/** A misspelt `--map` or `--attribute` would otherwise drop a column without a word. */
export function checkChoices(
  { map = {}, attributes = [], set = {} }: ColumnChoices & { set?: Record<string, string> },
  fields: readonly string[],
  headers: (string[] | undefined)[],
): void {
  for (const [flag, chosen] of Object.entries({ map, set })) {
    const field = Object.keys(chosen).find((name) => !fields.includes(name));
    if (field)
      throw new UserError(
        `--${flag} names the field ${field}, which is not one of: ${[...new Set(fields)].join(', ')}.`,
      );
  }
  for (const choice of [...Object.values(map).flat(), ...attributes]) {
    const missing = headers.map(
      (names) => names && partsOf(names, choice).find((part) => named(names, part).length === 0),
    );
    if (missing.length > 0 && !missing.includes(undefined))
      throw new UserError(`No input has a column named ${missing[0]!}.`);
  }
}
