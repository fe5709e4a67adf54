import { UserError } from '@coursepulse/core';

/** What a reader wants from a table. */
export interface Shape {
  fields: readonly string[];
  /** At least one field of each list must have a column. */
  required: readonly (readonly string[])[];
}

export interface ColumnChoices {
  /** Field to column name, for columns that are not named after their field. */
  map?: Record<string, string>;
  /** Columns to pass through as attributes. */
  attributes?: readonly string[];
}

/** Where each wanted field and attribute is among a row's cells. */
export interface Columns {
  fields: [field: string, index: number][];
  attributes: [name: string, index: number][];
}

/** Used only when no column has the field's own name. */
const OTHER_NAMES: Record<string, string | undefined> = {
  review_id: 'id',
  tweet_id: 'id',
  post_id: 'id',
  attempt_id: 'id',
  discipline: 'domain',
  skills: 'skill',
};

/** "Review ID", "reviewId" and "review_id" are one name. */
export function plainName(name: string): string {
  return name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
}

/** Returns the columns, or what is wrong with these names. */
export function matchColumns(
  names: readonly string[],
  shape: Shape,
  { map = {}, attributes = [] }: ColumnChoices,
): Columns | string {
  const plain = names.map(plainName);
  const find = (name: string | undefined): number =>
    name === undefined ? -1 : plain.indexOf(plainName(name));
  const locate = (field: string): number => {
    const chosen = find(map[field]);
    return chosen >= 0 ? chosen : find(field) >= 0 ? find(field) : find(OTHER_NAMES[field]);
  };
  const found = (entries: [string, number][]): [string, number][] =>
    entries.filter(([, index]) => index >= 0);
  const fields = found(shape.fields.map((field) => [field, locate(field)]));

  const twice = fields.find(([, index]) => plain.lastIndexOf(plain[index]!) !== index);
  if (twice) return `two columns could be ${twice[0]}`;
  const missing = shape.required.find((choices) => !fields.some(([field]) => choices.includes(field)));
  if (missing) return `there is no ${missing.join(' or ')} column`;
  return { fields, attributes: found(attributes.map((name) => [name, find(name)])) };
}

export function pickValues(
  { fields, attributes }: Columns,
  cells: readonly unknown[],
): Record<string, unknown> {
  const values: Record<string, unknown> = {};
  for (const [field, index] of fields) values[field] = cells[index];
  if (attributes.length > 0)
    values.attributes = Object.fromEntries(attributes.map(([name, index]) => [name, cells[index]]));
  return values;
}

/** A misspelt `--map` or `--attribute` would otherwise drop a column without a word. */
export function checkChoices(
  { map = {}, attributes = [] }: ColumnChoices,
  fields: readonly string[],
  headers: (string[] | undefined)[],
): void {
  const field = Object.keys(map).find((name) => !fields.includes(name));
  if (field)
    throw new UserError(
      `--map names the field ${field}, which is not one of: ${[...new Set(fields)].join(', ')}.`,
    );
  const column = [...Object.values(map), ...attributes].find(
    (name) => !headers.some((names) => names?.map(plainName).includes(plainName(name)) ?? true),
  );
  if (column) throw new UserError(`No input has a column named ${column}.`);
}
