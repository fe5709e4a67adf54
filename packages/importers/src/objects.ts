import { BadRecord } from '@coursepulse/core';
import { type ColumnChoices, type Columns, matchColumns, pickValues, type Shape } from './columns.js';

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Reads JSON objects as rows. Neighbours nearly always have the same keys, so the last match is kept. */
export function objectReader(
  fields: Shape['fields'],
  choices: ColumnChoices,
): (object: unknown) => Record<string, unknown> {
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
    return pickValues(columns, Object.values(object));
  };
}
