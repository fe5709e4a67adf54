import { BadRecord } from '@coursepulse/core';
import { parseJson } from '@coursepulse/events';
import { type DateOrder, parseTime } from './dates.js';
import { isObject } from './events/event.js';
import { MAX_LABEL_LENGTH, MAX_LIST_LENGTH, MAX_TEXT_LENGTH } from './limits.js';

/** Reads one field. An absent or empty value is null; one that cannot be understood throws `BadRecord`. */
export type Reader<T> = (value: unknown, field: string, order?: DateOrder) => T | null;

/** How exports write "no value" where a number, a date or a flag belongs. */
const MISSING = /^(?:n\/?a|#n\/a|nan|nat|null|none|\\n|-)$/i;
const NOT_ASCII = /[\u0080-\uFFFF]/;
const FLAGS = new Map([
  ...['true', 'yes', 't', 'y', 'correct', 'right'].map((word) => [word, 1] as const),
  ...['false', 'no', 'f', 'n', 'incorrect', 'wrong'].map((word) => [word, 0] as const),
]);

function readString(value: unknown, field: string, limit: number): string | null {
  if (value === undefined || value === null) return null;
  if (typeof value !== 'string' && typeof value !== 'number' && typeof value !== 'boolean') {
    throw new BadRecord(`${field} must be a single value, not a list or an object`);
  }
  const text = String(value).trim();
  if (text.length > limit) throw new BadRecord(`${field} is longer than the limit of ${limit} characters`);
  return (NOT_ASCII.test(text) ? text.toWellFormed().normalize() : text) || null;
}

function readScalar(value: unknown, field: string): string | null {
  const text = readString(value, field, MAX_LABEL_LENGTH);
  return text === null || MISSING.test(text) ? null : text;
}

export function toNumber(text: string): number {
  return /^[+-]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[+-]?\d+)?$/i.test(text) ? Number(text.replace(',', '.')) : NaN;
}

function ranged(
  convert: (text: string) => number,
  low: number,
  high: number,
  expected: string,
): Reader<number> {
  return (value, field) => {
    const text = readScalar(value, field);
    if (text === null) return null;
    const number = convert(text);
    if (!(number >= low && number <= high)) throw new BadRecord(`${field} must be ${expected}`);
    return number;
  };
}

function toCredit(text: string): number {
  return (
    FLAGS.get(text.toLowerCase()) ??
    (text.endsWith('%') ? toNumber(text.slice(0, -1).trim()) / 100 : toNumber(text))
  );
}

function toWhole(text: string): number {
  return /^\d+(?:\.0)?$/.test(text) ? Number(text) : NaN;
}

export const readText: Reader<string> = (value, field) =>
  readString(value, field, MAX_TEXT_LENGTH)?.replace(/\r\n?/g, '\n') ?? null;

export const readLabel: Reader<string> = (value, field) => readString(value, field, MAX_LABEL_LENGTH);

/** Two different ids that a spreadsheet rounded would be read as a record and its edit. */
export const readId: Reader<string> = (value, field) => {
  const id = readLabel(value, field);
  if (id && /^\d[.,]\d+E\+\d+$/i.test(id)) {
    throw new BadRecord(`${field} was rounded to scientific notation by a spreadsheet; export it as text`);
  }
  return id;
};

/** Many systems export "not rated" as 0. */
export const readRating: Reader<number> = (value, field) => {
  const number = typeof value === 'object' ? NaN : Number(value);
  if (number > 5)
    throw new BadRecord(`${field} must be a number from 1 to 5, unless --rating-scale is given`);
  return number === 0 || (Array.isArray(value) && value.length === 0) ? null : readStars(value, field);
};
const readStars = ranged(toNumber, 1, 5, 'a number from 1 to 5');

export const readCredit = ranged(toCredit, 0, 1, 'true, false, or a number from 0 to 1');
export const readSequence = ranged(toWhole, 0, 2 ** 52, 'a whole number from 0 to 2^52');
export const readRevision = ranged(toWhole, 0, 4e12, 'a whole number from 0 to 4,000,000,000,000');

const readBit = ranged((text) => FLAGS.get(text.toLowerCase()) ?? toWhole(text), 0, 1, 'true or false');
/** False is the same as absent. */
export const readFlag: Reader<true> = (value, field) => (readBit(value, field) ? true : null);

export const readTime: Reader<number> = (value, field, order) => {
  const time = value instanceof Date ? value : readScalar(value, field);
  return time === null ? null : parseTime(field, time, order);
};

function checkCount<T>(items: T[], field: string): T[] | null {
  if (items.length > MAX_LIST_LENGTH)
    throw new BadRecord(`${field} has more than the limit of ${MAX_LIST_LENGTH} entries`);
  return items.length > 0 ? items : null;
}

/** A list, or one string with `|` between its items. */
export const readList: Reader<string[]> = (value, field) => {
  const items: unknown[] = Array.isArray(value) ? value : (readText(value, field)?.split('|') ?? []);
  const labels = items.map((item) => readLabel(item, field)).filter((label) => label !== null);
  return checkCount(labels.length > 1 ? [...new Set(labels)] : labels, field);
};

/** An object, or in a CSV cell its JSON. */
export const readAttributes: Reader<Record<string, string>> = (value, field) => {
  if (value === undefined || value === null || value === '') return null;
  const object = typeof value === 'string' && value.startsWith('{') ? parseJson(value) : value;
  if (!isObject(object)) throw new BadRecord(`${field} must be an object of strings`);
  const entries = Object.keys(object)
    .sort()
    .flatMap((key): [string, string][] => {
      const [name, text] = [
        readLabel(key, `a name in ${field}`),
        readLabel(object[key], `a value in ${field}`),
      ];
      return name === null || text === null ? [] : [[name, text]];
    });
  return checkCount(entries, field) && Object.fromEntries(entries);
};
