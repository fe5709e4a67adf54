import type { Shape } from './columns.js';
import { caliper } from './events/caliper.js';
import { at, type Event, type Format, isObject, type Json } from './events/event.js';
import { openEdx } from './events/openedx.js';
import { twitter } from './events/twitter.js';
import { xapi } from './events/xapi.js';
import { MAX_JSON_DEPTH, MAX_PAGE_RECORDS } from './limits.js';
import { type KeyChoices, type Keyed, keyMatcher } from './object-columns.js';
import { pickValues } from './pick.js';
import type { Mapping, Reading, Values } from './rows.js';

const FORMATS: Format[] = [xapi, caliper, openEdx, twitter];
/** Where APIs put the records of a page. */
const WRAPPERS = ['data', 'statements', 'statement', 'statuses', 'results', 'events'];

/** What a page says of all its records. */
const CONTEXT = ['org_id', 'source', 'course_id', 'cohort'];

/** The records that an object holds, if it is no record itself. */
function contentsOf(
  page: Json,
  { columns, isRecord }: Keyed,
  cells: unknown[],
  required: string[],
): unknown[] | undefined {
  // "reviews" and "tweet" are common names of the text, and of what holds the records.
  const text = columns.exact ? undefined : [pickValues(columns, cells).text].flat();
  if (text && isObject(text[0])) return text;
  if (isRecord || columns.fields.some(([field]) => required.includes(field))) return undefined;
  const known = WRAPPERS.map((key) => page[key]).find((value) => typeof value === 'object' && value !== null);
  if (known) return [known].flat();
  const lists = Object.values(page).filter((value) => Array.isArray(value) && isObject(value[0]));
  return lists.length === 1 ? (lists[0] as unknown[]) : undefined;
}

/**
 * Reads a JSON value as rows: a record, an event of a known format, or a list or page of either. `tooLong` is the
 * fault of a value that has the size of a page, in case it is a single record.
 */
export function objectReader(
  shape: Shape,
  choices: KeyChoices,
  tell?: (mapping: Mapping) => void,
): (value: unknown, tooLong?: string) => Reading[] {
  const match = keyMatcher(shape, choices, tell);
  const required = shape.required.flat();
  const mapped = Object.entries(choices.map ?? {}).filter(([field]) => shape.fields.includes(field));
  const paths = [...mapped.flatMap(([, names]) => names), ...(choices.attributes ?? [])].filter((name) =>
    name.includes('.'),
  );
  const matchChosen = keyMatcher({ fields: mapped.map(([field]) => field), required: [] }, choices);

  /** A chosen name such as `author.id` reaches into nested objects. */
  function flattened(object: Json): Json {
    if (paths.length === 0) return object;
    const nested = paths.map((path) => [path, at(object, path)] as const);
    return { ...Object.fromEntries(nested.filter(([, value]) => value !== undefined)), ...object };
  }

  function wanted(event: Event, own: Values, chosen: Values): Reading {
    if ('skip' in event) return event;
    const { kind, values } = event;
    if (shape.kind ? kind !== shape.kind : kind === 'attempt')
      return { skip: `it belongs with the ${kind}s`, belongsTo: kind };
    const given = Object.entries(values).filter(
      ([field, value]) => value !== undefined && shape.fields.includes(field),
    );
    const merged = { ...own, ...Object.fromEntries(given), ...chosen };
    if (values.attributes && (own.attributes ?? chosen.attributes))
      merged.attributes = Object.assign({}, values.attributes, own.attributes, chosen.attributes);
    return { values: merged, partial: true };
  }

  function readAll(items: unknown[], depth: number, page?: Json): Reading[] {
    if (items.length === 0) return [{ skip: 'it is an empty page' }];
    if (items.length > MAX_PAGE_RECORDS)
      return [{ fault: `one JSON value holds more than the limit of ${MAX_PAGE_RECORDS} records` }];
    return items.flatMap((item) => read(item, depth + 1, page));
  }

  function read(value: unknown, depth: number, page?: Json, tooLong?: string): Reading[] {
    if (depth === 0 && Array.isArray(value)) return readAll(value, depth);
    if (!isObject(value)) return [{ fault: 'not a JSON object' }];
    const object = flattened(value);
    const [keys, cells] = [Object.keys(object), Object.values(object)];
    const row = match(keys);
    // A record under the fields' own names is no event, whatever else it holds. But a tweet has such names.
    const isOwn = row.isRecord && row.columns.exact;
    const formats = !isOwn ? FORMATS : (shape.kind ?? 'tweet') === 'tweet' ? [twitter] : [];
    for (const format of formats) {
      const events = format.read(value, page);
      if (!events) continue;
      tell?.({ text: `reading ${format.name}.`, obvious: false });
      const chosen = pickValues(matchChosen(keys).columns, cells);
      const own = isOwn ? pickValues(row.columns, cells) : {};
      return events.map((event) => wanted(event, own, chosen));
    }
    const contents = depth < MAX_JSON_DEPTH ? contentsOf(value, row, cells, required) : undefined;
    if (!contents) return [tooLong ? { fault: tooLong } : row.read(cells)];
    const context = Object.entries(pickValues(row.columns, cells)).filter(([field]) =>
      CONTEXT.includes(field),
    );
    const readings = readAll(contents, depth, value);
    for (const [field, shared] of context) {
      for (const reading of readings) if ('values' in reading) reading.values[field] ??= shared;
    }
    return readings;
  }
  return (value, tooLong) => read(value, 0, undefined, tooLong);
}
