import { BadRecord } from '@coursepulse/core';
import { type ColumnChoices, type Columns, matchColumns, pickValues, type Shape } from './columns.js';

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** A review whose words are under another name would otherwise be stored as a bare rating. */
function hasUnreadWords({ fields, attributes }: Columns, cells: unknown[]): boolean {
  const read = new Set([...fields, ...attributes].map(([, index]) => index));
  return cells.some(
    (cell, index) => !read.has(index) && typeof cell === 'string' && /\p{L} \p{L}/u.test(cell),
  );
}

/** Reads JSON objects as rows. Neighbours nearly always have the same keys, so the last match is kept. */
export function objectReader(
  fields: Shape['fields'],
  choices: ColumnChoices,
): (object: unknown) => Record<string, unknown> {
  const wantsText = fields.includes('text');
  let names: string[] = [];
  let columns: Columns | string = { fields: [], attributes: [] };
  return (object) => {
    if (!isObject(object)) throw new BadRecord('not a JSON object');
    const keys = Object.keys(object);
    if (keys.length !== names.length || keys.some((key, i) => key !== names[i])) {
      names = keys;
      columns = matchColumns(keys, { fields, required: [] }, choices);
    }
    if (typeof columns === 'string') throw new BadRecord(columns);
    const cells = Object.values(object);
    const values = pickValues(columns, cells);
    if (wantsText && !('text' in values) && !values.deleted && hasUnreadWords(columns, cells)) {
      throw new BadRecord(
        'there is no text field, but an unknown field holds words; name it text, or add "text": null',
      );
    }
    return values;
  };
}
