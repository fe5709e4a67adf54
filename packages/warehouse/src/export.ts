import type { Readable } from 'node:stream';
import { UserError } from '@coursepulse/core';
import { PUBLIC_VIEWS } from './dictionary/index.js';
import type { Warehouse } from './warehouse.js';

export const EXPORT_FORMATS = ['csv', 'parquet'] as const;
export type ExportFormat = (typeof EXPORT_FORMATS)[number];

/** A view that takes a parameter is exported through `sql`. */
export const EXPORTABLE = PUBLIC_VIEWS.filter((view) => view !== 'mastery_as_of');

/** A leading quote keeps a spreadsheet from running a cell as a formula. Lists and maps become JSON. */
function forSpreadsheet({ name, type }: { name: string; type: string }): string {
  const column = `\`${name}\``;
  if (/^(?:Array|Map)/.test(type)) return `toJSONString(${column}) AS ${column}`;
  return type.includes('String')
    ? `if(match(${column}, '^\\\\s*[=+@-]|^[\\\\t\\\\r]'), concat('''', ${column}), ${column}) AS ${column}`
    : column;
}

/** A whole view, or its rows for a course under any of the catalogue's ids for it. */
export async function exportView(
  warehouse: Warehouse,
  view: string,
  format: ExportFormat,
  course?: string,
): Promise<Readable> {
  if (!EXPORTABLE.includes(view))
    throw new UserError(`There is no view ${view}. The views are: ${EXPORTABLE.join(', ')}.`);
  const columns = await warehouse.query<{ name: string; type: string }>(`DESCRIBE ${view}`);
  if (course !== undefined && !columns.some(({ name }) => name === 'course_id'))
    throw new UserError(`${view} is not divided by course.`);
  const rows =
    course === undefined
      ? view
      : `(SELECT * FROM ${view} WHERE course_id = {course:String} OR course_id IN (SELECT arrayJoin(aliases) FROM courses WHERE course_id = {course:String}))`;
  if (format === 'parquet') return warehouse.exec(`SELECT * FROM ${rows}`, 'Parquet', { course });
  const csv = await warehouse.exec(
    `SELECT ${columns.map(forSpreadsheet).join(', ')} FROM ${rows} SETTINGS format_csv_null_representation = ''`,
    'CSVWithNames',
    { course },
  );
  // The byte-order mark makes Excel read UTF-8.
  csv.unshift(Buffer.from('\uFEFF'));
  return csv;
}
