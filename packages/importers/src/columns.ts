import type { Kind } from '@coursepulse/events';
import { COMMON_NAMES, OTHER_NAMES, plainName, RARER_TEXT_NAMES } from './aliases.js';
import { chosenColumns, type ColumnChoices, isOneName, NO_COLUMN } from './choices.js';
import { concealerFor } from './persons.js';

/** What a reader wants from a table. */
export interface Shape {
  fields: readonly string[];
  /** At least one field of each list must have a column. */
  required: readonly (readonly string[])[];
  /** The kind of event that is wanted. Without it, any that has the required fields. */
  kind?: Kind;
}

/** Where each wanted field and attribute is among a row's cells. */
export interface Columns {
  fields: [field: string, index: number][];
  /** Further columns of text, which follow the first. */
  moreText: number[];
  attributes: [name: string, index: number][];
  /** Common names were left aside. */
  exact: boolean;
  /** A field that more than one column could be. */
  doubt?: { field: string; indexes: number[] };
  /** Required fields, none of which has a column. */
  missing?: readonly string[];
  conceal?: ReturnType<typeof concealerFor>;
}

/** Finds each field under its own name or the chosen one and, unless `exact`, under the common names too. */
export function locateColumns(
  names: readonly string[],
  shape: Shape,
  { map = {}, attributes = [] }: ColumnChoices,
  exact: boolean,
): Columns {
  const plain = names.map(plainName);
  const places = Map.groupBy([...plain.keys()], (i) => plain[i]);
  const where = (wanted: (string | undefined)[]): number[] =>
    wanted.flatMap((name) => places.get(name) ?? []);
  const first = (lists: number[][]): number[] => lists.find(({ length }) => length > 0) ?? [];

  const wanted = shape.fields.filter((field) => map[field] !== NO_COLUMN);
  const found = new Map(
    wanted.map((field) => [
      field,
      first([chosenColumns(names, map[field]), where([plainName(field)]), where([OTHER_NAMES.get(field)])]),
    ]),
  );
  const taken = new Set([...found.values()].flat());
  for (const field of exact ? [] : wanted.filter((each) => found.get(each)!.length === 0)) {
    const common = COMMON_NAMES.get(field) ?? [];
    const lists =
      field === 'text' ? [where(common), where(RARER_TEXT_NAMES)] : common.map((name) => where([name]));
    found.set(field, first(lists.map((list) => list.filter((index) => !taken.has(index)))));
    for (const index of found.get(field)!) taken.add(index);
  }

  const entries = [...found].filter(([, indexes]) => indexes.length > 0);
  const chosenText = !exact && chosenColumns(names, map.text).length > 0;
  const doubt = entries.find(([field, { length }]) => length > 1 && !(field === 'text' && chosenText));
  const person = entries.find(([field]) => field === 'learner_id' || field === 'author_id');
  return {
    fields: entries.map(([field, indexes]) => [field, indexes[0]!]),
    moreText: found.get('text')?.slice(1) ?? [],
    attributes: attributes.flatMap((name) =>
      chosenColumns(names, name)
        .slice(0, 1)
        .map((index): [string, number] => [/^#\d+$/.test(name) ? names[index]! : name, index]),
    ),
    exact,
    doubt: doubt && { field: doubt[0], indexes: doubt[1] },
    missing: shape.required.find((choices) => !entries.some(([field]) => choices.includes(field))),
    conceal: person && concealerFor(plain[person[1][0]!]!, exact),
  };
}

export function isUsable({ doubt, missing }: Columns): boolean {
  return !doubt && !missing;
}

/**
 * The columns, if the required ones have their fields' names or are chosen by name. Such a table is read under
 * those names alone. Stored ids depend on this: a further course, person or date column would change them.
 */
export function exactColumns(
  names: readonly string[],
  shape: Shape,
  choices: ColumnChoices,
): Columns | undefined {
  const columns = locateColumns(names, shape, choices, true);
  const byName = shape.fields.every((field) => !choices.map?.[field] || isOneName(names, choices.map[field]));
  return byName && isUsable(columns) ? columns : undefined;
}

export function indexesOf({ fields, moreText, attributes }: Columns): number[] {
  return [...[...fields, ...attributes].map(([, index]) => index), ...moreText];
}
