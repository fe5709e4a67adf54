import type { ColumnChoices } from './choices.js';
import { type Columns, exactColumns, indexesOf, isUsable, locateColumns, type Shape } from './columns.js';
import { describeColumns, quoted } from './explain.js';
import { pickValues } from './pick.js';
import type { Mapping, Reading } from './rows.js';

/** How objects with certain keys are read as rows. */
export interface Keyed {
  keys: string[];
  columns: Columns;
  /** The keys name enough fields for a record. */
  isRecord: boolean;
  read: (cells: unknown[]) => Reading;
}

export interface KeyChoices extends ColumnChoices {
  /** The other objects of the file are known to have common names, not the fields' own. */
  commonNames?: boolean;
}

const MOST_REMEMBERED = 200;

/** A review whose words are under another name would otherwise be stored as a bare rating. */
function hasUnreadWords(used: Set<number>, cells: unknown[]): boolean {
  return cells.some((cell, i) => !used.has(i) && typeof cell === 'string' && /\p{L} \p{L}/u.test(cell));
}

function columnsOf(keys: string[], shape: Shape, choices: KeyChoices): [Columns, isRecord: boolean] {
  const exact = exactColumns(keys, shape, choices);
  if (exact) return [exact, true];
  const common = locateColumns(keys, shape, choices, false);
  if (!common.missing) return [common, true];
  // A bare rating or a deletion has no text, and so does not show which names it is under.
  const own = choices.commonNames ? common : locateColumns(keys, shape, choices, true);
  const isWhole = own.fields.some(([field]) => field === 'rating' || field === 'deleted');
  return isWhole ? [own, true] : [common, false];
}

function keyed(keys: string[], shape: Shape, choices: KeyChoices, tell?: (m: Mapping) => void): Keyed {
  const [columns, isRecord] = columnsOf(keys, shape, choices);
  const { doubt, exact } = columns;
  const used = new Set(indexesOf(columns));
  const partial = used.size < keys.length;
  const lacksText = shape.fields.includes('text') && !columns.fields.some(([field]) => field === 'text');
  const failure = (fault: string): Reading => ({ fault, kept: partial ? '' : undefined });
  let untold = tell && isUsable(columns);
  return {
    keys,
    columns,
    isRecord,
    read(cells) {
      if (doubt) {
        const names = doubt.indexes.map((i) => quoted(keys[i]!)).join(', ');
        return failure(
          `two columns could be ${doubt.field}: ${names}; choose with --map ${doubt.field}=NAME`,
        );
      }
      if (untold) tell?.(describeColumns(keys, columns, shape, choices));
      untold = false;
      const values = pickValues(columns, cells);
      if (lacksText && !values.deleted && hasUnreadWords(used, cells))
        return failure(
          'there is no text field, but an unknown field holds words; name it text or pass --map text=NAME, or add "text": null',
        );
      return { values, partial, exact };
    },
  };
}

/** Matches keys to fields. Objects nearly always have one of a few sets of keys, so the matches are kept. */
export function keyMatcher(
  shape: Shape,
  choices: KeyChoices,
  tell?: (mapping: Mapping) => void,
): (keys: string[]) => Keyed {
  const known = new Map<string, Keyed>();
  let last = keyed([], shape, choices);
  return (keys) => {
    if (keys.length === last.keys.length && keys.every((key, i) => key === last.keys[i])) return last;
    const name = JSON.stringify(keys);
    if (known.size === MOST_REMEMBERED) known.clear();
    last = known.get(name) ?? keyed(keys, shape, choices, tell);
    known.set(name, last);
    return last;
  };
}
