import { PERSON_NAMES, PERSONS } from './aliases.js';
import type { Values } from './rows.js';

/**
 * How much of a record gives way to a pseudonym when a name is the person's id. `ids` also keys the ids that are
 * digests of the name. `label` leaves them, for input whose ids were stored before names were concealed.
 */
export type Concealment = 'ids' | 'label';

const WORD = String.raw`\p{L}[\p{L}\p{M}.'’-]*`;
const FULL_NAME = new RegExp(String.raw`^${WORD}(?:(?:,\s*|\s+)${WORD})+$`, 'u');

/** Two or more words and no digits, as in "Ada Okafor" or "Okafor, Ada". */
export function isFullName(id: unknown): boolean {
  return typeof id === 'string' && /[\s,]/.test(id) && id.length < 200 && FULL_NAME.test(id.trim());
}

/** Says from a column's plain name, and where that leaves doubt from the value, if a person's id is a name. */
export function concealerFor(
  column: string,
  exact: boolean,
): ((id: unknown) => Concealment | undefined) | undefined {
  if (PERSON_NAMES.includes(column) || column.endsWith('name')) return () => (exact ? 'label' : 'ids');
  if (exact) return undefined;
  const mayBeName = PERSONS.includes(column);
  return (id) =>
    isFullName(id) || (mayBeName && typeof id === 'string' && /^\D+$/.test(id)) ? 'ids' : undefined;
}

/** What a dead letter may keep of a row, if not all of it: the fields that were read, less any name. */
export function keptOf(values: Values, partial = false): string | undefined {
  const named = values.conceal !== undefined || isFullName(values.learner_id ?? values.author_id);
  if (!named && !partial) return undefined;
  const hidden = named ? ['learner_id', 'author_id', 'conceal'] : [];
  // No field is nested deeper than a list or a map, and a value that is may be too deep to write.
  const isFlat = (value: unknown): boolean =>
    typeof value !== 'object' ||
    Object.values(value ?? {}).every((item) => !item || typeof item !== 'object');
  return JSON.stringify(
    Object.fromEntries(
      Object.entries(values).filter(([field, value]) => !hidden.includes(field) && isFlat(value)),
    ),
  );
}
