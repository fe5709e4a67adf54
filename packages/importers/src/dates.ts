import { DateTime } from 'luxon';
import { BadRecord } from '@coursepulse/core';

export type DateOrder = 'dmy' | 'mdy';

const EARLIEST = Date.UTC(1980, 0);
const LATEST = Date.UTC(2200, 0);

const YEAR_FIRST = /^(\d{4})[-/.]?(\d\d?)[-/.]?(\d\d?)(?!\d)(.*)$/;
const YEAR_LAST = /^(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)(?![\d:])(.*)$/;
const NAMED_MONTH =
  /^(?:[a-z]+,? )??(\d\d?[- ][a-z]+\.?,?[- ](?:\d{4}|\d\d)|[a-z]+\.? \d\d?,? \d{4})(?![\d:])(.*)$/i;
const NAMED_FORMATS = ['d MMM yy', 'd MMMM yy', 'MMM d yy', 'MMMM d yy'];
const TWITTER = /^[a-z]{3} ([a-z]{3} \d\d) (\S+ [+-]\d{4}) (\d{4})$/i;
const TIME =
  /^(?:(?:T|,? +(?:at )?)(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d+))?)? ?([ap]m)?)? ?(?:Z|UTC|GMT)?(?:([+-])(\d\d):?(\d\d)?)?$/i;

/** As form builders write a zone. CST, IST and BST are left out, since each is more than one. */
const ZONES = new Map(
  Object.entries({
    EST: -5,
    EDT: -4,
    CDT: -5,
    MST: -7,
    MDT: -6,
    PST: -8,
    PDT: -7,
    CET: 1,
    CEST: 2,
    EET: 2,
    EEST: 3,
  }),
);

/** Turns "EST" and "GMT+1" into offsets of two digits. */
function withOffset(time: string): string {
  const hours = ZONES.get(time.slice(time.lastIndexOf(' ') + 1));
  const zoned = hours ? time.replace(/\w+$/, `GMT${hours > 0 ? '+' : ''}${hours}`) : time;
  return zoned.replace(/(?<=(?:GMT|UTC)[+-])\d(?=:\d\d$|$)/, '0$&');
}

/** The order that a date proves, as 25/03/2024 does. A date with dots is day-first wherever it is written. */
export function provenOrder(value: unknown): DateOrder | undefined {
  const [, first, separator, second] = (typeof value === 'string' && YEAR_LAST.exec(value.trim())) || [];
  return Number(second) > 12 ? 'mdy' : Number(first) > 12 || separator === '.' ? 'dmy' : undefined;
}

function dateParts(
  field: string,
  text: string,
  order?: DateOrder,
): [date: number[], time: string] | undefined {
  const yearFirst = YEAR_FIRST.exec(text);
  if (yearFirst && /^\d{4}(?:\d{4}|\D\d+\D\d)/.test(text))
    return [yearFirst.slice(1, 4).map(Number), yearFirst[4]!];

  const yearLast = YEAR_LAST.exec(text);
  if (yearLast) {
    const [first, , second, year] = yearLast.slice(1, 5).map(Number) as [number, number, number, number];
    const settled = order ?? provenOrder(text) ?? (first === second ? 'dmy' : undefined);
    if (!settled)
      throw new BadRecord(
        `${field} could be day-first or month-first; pass --date-order dmy or mdy, or write YYYY-MM-DD`,
      );
    const fullYear = year >= 100 ? year : year + (year < 80 ? 2000 : 1900);
    return [settled === 'dmy' ? [fullYear, second, first] : [fullYear, first, second], yearLast[5]!];
  }

  const [, words, time = ''] =
    NAMED_MONTH.exec(text.replace(TWITTER, '$1 $3 $2').replace(/(?<=\d)(?:st|nd|rd|th)\b/, '')) ?? [];
  const spaced = words?.replace(/[-., ]+/g, ' ').replace(/\bsept\b/i, 'Sep') ?? '';
  for (const format of words ? NAMED_FORMATS : []) {
    const { isValid, year, month, day } = DateTime.fromFormat(spaced, format, {
      locale: 'en-US',
      zone: 'utc',
    });
    if (isValid) return [[year, month, day], time];
  }
  return undefined;
}

function parse(field: string, text: string, order?: DateOrder): number {
  // Seconds or milliseconds since 1970: within the allowed years, no number could be both.
  if (/^\d{9,13}(?:\.\d+)?$/.test(text)) return Math.round(Number(text) * (Number(text) < 1e11 ? 1000 : 1));

  const [[year = NaN, month = NaN, day = NaN] = [], rest = ''] = dateParts(field, text, order) ?? [];
  const time = TIME.exec(rest) ?? TIME.exec(withOffset(rest));
  const midnight = new Date(Date.UTC(year, month - 1, day));
  if (!time || midnight.getUTCMonth() !== month - 1) return NaN;

  const [, hours = 0, minutes = 0, seconds = 0, fraction = '', half, sign, zoneHours = 0, zoneMinutes = 0] =
    time;
  const hour = half ? (Number(hours) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hours);
  if (hour > 23 || Number(minutes) > 59 || Number(seconds) > 60) return NaN;
  const offset = (sign === '-' ? -1 : 1) * (Number(zoneHours) * 60 + Number(zoneMinutes));
  const wholeSeconds = (hour * 60 + Number(minutes) - offset) * 60 + Number(seconds);
  return midnight.getTime() + wholeSeconds * 1000 + Number(fraction.padEnd(3, '0').slice(0, 3));
}

/** Milliseconds since 1970. A time with no zone is UTC, never the machine's own zone. */
export function parseTime(field: string, value: string | Date, order?: DateOrder): number {
  const time = value instanceof Date ? value.getTime() : parse(field, value.replace(/\s+/g, ' '), order);
  if (Number.isNaN(time))
    throw new BadRecord(`${field} is not a date; write it as 2024-03-31 or 2024-03-31T14:05:00Z`);
  if (time < EARLIEST || time >= LATEST) throw new BadRecord(`${field} is outside the years 1980 to 2199`);
  return time;
}
