import { OTHER_NAMES, plainName } from './aliases.js';
import type { ColumnChoices } from './choices.js';
import { type Columns, indexesOf, locateColumns, type Shape } from './columns.js';
import type { Mapping } from './rows.js';

const MOST_SHOWN = 30;

export function quoted(name: string): string {
  return JSON.stringify(name.trim().slice(0, 60));
}

function listed(items: string[]): string {
  const more = items.length > MOST_SHOWN ? ` and ${items.length - MOST_SHOWN} more` : '';
  return items.slice(0, MOST_SHOWN).join(', ') + more;
}

function mapFlag(field: string, column: string): string {
  const pair = `${field}=${column.trim()}`;
  return `--map ${/^[\w=#,.-]+$/.test(pair) ? pair : JSON.stringify(pair)}`;
}

/** Says which column each field is read from, which are left, and which of those look like a field. */
export function describeColumns(
  names: readonly string[],
  columns: Columns,
  shape: Shape,
  choices: ColumnChoices,
): Mapping {
  const isOwn = ([field, index]: [string, number]): boolean =>
    [plainName(field), OTHER_NAMES.get(field)].includes(plainName(names[index]!));
  const read = columns.fields.map(([field, index]) => {
    const sources = [index, ...(field === 'text' ? columns.moreText : [])].map((i) => quoted(names[i]!));
    return names[index] === field && sources.length === 1 ? field : `${field} from ${sources.join(' + ')}`;
  });
  const used = new Set(indexesOf(columns));
  const left = names.filter((name, i) => name.trim() && !used.has(i));
  const likely = locateColumns(names, shape, choices, false)
    .fields.filter(([field, index]) => !used.has(index) && !columns.fields.some(([own]) => own === field))
    .map(([field, index]) => mapFlag(field, names[index]!));
  const sentences = [
    `reading ${[...read, ...columns.attributes.map(([name]) => `the attribute ${quoted(name)}`)].join(', ')}.`,
    left.length > 0 && `Not read: ${listed(left.map(quoted))}.`,
    likely.length > 0 && `To read those that look like fields, pass ${likely.join(' ')}.`,
  ];
  return {
    text: sentences.filter(Boolean).join(' '),
    obvious: columns.exact && likely.length === 0 && columns.fields.every(isOwn),
  };
}

/** Columns of people's own words: mostly phrases, and not the same few over and over as a form's options are. */
function writtenColumns(names: readonly string[], sample: readonly (readonly unknown[])[]): number[] {
  return names.flatMap((_, i) => {
    const given = sample.map((cells) => cells[i]).filter((cell) => typeof cell === 'string' && cell.trim());
    const phrases = new Set(given.filter((cell) => /\p{L}[,.]? \p{L}/u.test(cell as string)));
    return phrases.size > 0 && phrases.size >= given.length / 4 ? [i] : [];
  });
}

/** Why these columns cannot be used, and the flag that settles it. `sample` is some of the rows below them. */
export function explainColumns(
  names: readonly string[],
  columns: Columns,
  sample: readonly (readonly unknown[])[],
): string {
  const { doubt, missing = [] } = columns;
  const field = doubt?.field ?? missing[0]!;
  const others = new Set(columns.fields.filter(([each]) => each !== field).map(([, index]) => index));
  const written = field === 'text' ? writtenColumns(names, sample).filter((i) => !others.has(i)) : [];
  const indexes = [...new Set([...(doubt?.indexes ?? []), ...written])].sort((a, b) => a - b);
  const problem = doubt
    ? `${indexes.length === 2 ? 'two' : 'several'} columns could be ${field}`
    : `there is no ${missing.join(' or ')} column`;
  if (indexes.length === 0)
    return `${problem}. The header has ${listed(names.map(quoted))}. Name the column to use with --map FIELD=COLUMN.`;

  const choices = listed(indexes.map((i) => `#${i + 1} ${quoted(names[i]!)}`));
  const positions = indexes.map((i) => `#${i + 1}`);
  const advice =
    field === 'text' && indexes.length > 1
      ? `${mapFlag(field, positions.join())} to read them all as one text, or list only those that you want`
      : `${mapFlag(field, positions[0]!)}, or the position of another column`;
  return `${problem}${doubt ? ':' : '. Words are in'} ${choices}. Pass ${advice}.`;
}
