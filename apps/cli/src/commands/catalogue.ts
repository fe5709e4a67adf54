import { BadRecord, UserError } from '@coursepulse/core';
import { checkChoices, openTable, readLabel } from '@coursepulse/importers';
import { type CatalogueEntry, setCatalogue } from '@coursepulse/warehouse';
import { withNotes } from '../left-out.js';
import type { StoreOptions, TableOptions } from '../options.js';
import { plural, print } from '../output.js';
import { locate, withWarehouse } from '../store.js';

const FIELDS = ['org_id', 'course_id', 'title', 'discipline', 'aliases'];
const MAX_COURSES = 50_000;

function entryOf(values: Record<string, unknown>): CatalogueEntry {
  const [org_id = '', course_id = '', title = '', discipline = ''] = FIELDS.slice(0, -1).map(
    (field) => readLabel(values[field] ?? '', field) ?? '',
  );
  if (!course_id) throw new BadRecord('course_id is missing');
  const listed: unknown[] = Array.isArray(values.aliases)
    ? values.aliases
    : typeof values.aliases === 'string'
      ? values.aliases.split(/[|;,]/)
      : [values.aliases ?? ''];
  const aliases = listed
    .map((alias) => readLabel(alias, 'aliases') ?? '')
    .filter((alias) => alias && alias !== course_id);
  return { org_id, course_id, title, discipline, aliases: [...new Set(aliases)] };
}

/** One bad row refuses the whole file, because half a catalogue would split courses without a word. */
async function readCatalogue(file: string, options: TableOptions): Promise<CatalogueEntry[]> {
  const { names, blocks } = await openTable(
    file,
    { fields: FIELDS, required: [['course_id']] },
    withNotes(options)[0],
  );
  checkChoices(options, FIELDS, [names]);
  const entries: CatalogueEntry[] = [];
  const lines = new Map<string, number>();
  for await (const rows of blocks) {
    for (const row of rows) {
      try {
        if ('fault' in row) throw new BadRecord(row.fault);
        const entry = entryOf(row.values);
        for (const id of [entry.course_id, ...entry.aliases]) {
          const key = JSON.stringify([entry.org_id, id]);
          if (lines.has(key)) throw new BadRecord(`${id} already names the course of line ${lines.get(key)}`);
          lines.set(key, row.line);
        }
        if (entries.push(entry) > MAX_COURSES) throw new BadRecord(`the limit is ${MAX_COURSES} courses`);
      } catch (error) {
        throw error instanceof BadRecord
          ? new UserError(`The catalogue is unchanged. At line ${row.line}: ${error.message}.`)
          : error;
      }
    }
  }
  if (entries.length === 0) throw new UserError('The file has no courses. --clear removes the catalogue.');
  return entries;
}

export default async function catalogue(
  file: string | undefined,
  options: StoreOptions & TableOptions & { clear?: boolean },
): Promise<void> {
  if (!file === !options.clear)
    throw new UserError('Give a file or --clear. The view `courses` shows the present catalogue.');
  const entries = file ? await readCatalogue(file, options) : [];
  await withWarehouse(locate(options), 'write', (warehouse) => setCatalogue(warehouse, entries));
  await print([`The catalogue has ${plural(entries.length, 'course')}.`]);
}
