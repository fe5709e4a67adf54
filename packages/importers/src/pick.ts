import type { Columns } from './columns.js';
import type { Values } from './rows.js';

/** A column of whole numbers that has been through a data frame comes back as 12.0. */
export function withoutPoint(id: string): string {
  return id.endsWith('0') ? id.replace(/^\s*(\d+)\.0+$/, '$1') : id;
}

/** A single value as trimmed text. A list or an object has none. */
export function textOf(cell: unknown): string {
  return typeof cell === 'string' || typeof cell === 'number' || typeof cell === 'boolean'
    ? String(cell).trim()
    : '';
}

/** Each answer on a form is a paragraph. A list or an object among them is passed on, to be refused. */
function joined(answers: unknown[]): unknown {
  return (
    answers.find((answer) => answer && typeof answer === 'object') ??
    answers.map(textOf).filter(Boolean).join('\n\n')
  );
}

export function pickValues(
  { fields, moreText, attributes, conceal, exact }: Columns,
  cells: readonly unknown[],
): Values {
  const values: Values = {};
  for (const [field, index] of fields) {
    const cell = cells[index];
    const isId = !exact && typeof cell === 'string' && (field.endsWith('_id') || field === 'skills');
    values[field] = isId ? withoutPoint(cell) : cell;
  }
  if (moreText.length > 0) values.text = joined([values.text, ...moreText.map((index) => cells[index])]);
  if (attributes.length > 0)
    values.attributes = Object.fromEntries(attributes.map(([name, index]) => [name, cells[index]]));
  if (!conceal) return values;
  const person = 'learner_id' in values ? 'learner_id' : 'author_id';
  const [id, concealment] = [values[person], conceal(values[person])];
  if (concealment) values.conceal = concealment;
  // Once a name is a pseudonym, nobody could see that two differ only in their spaces.
  if (concealment === 'ids' && typeof id === 'string') values[person] = id.replace(/\s+/g, ' ');
  return values;
}
