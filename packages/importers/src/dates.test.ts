import * as fc from 'fast-check';
import { parseTime } from './dates.js';

test.each([
  '2024-03-25T14:05:00Z',
  '2024-03-25 14:05',
  '2024-03-25T19:35:00.000+05:30',
  '2024-03-25 09:05:00-05',
  '2024/3/25 14:05:00 UTC',
  '25.03.2024 14:05',
  '3/25/2024 2:05:00 PM',
  '25-Mar-24 14:05',
  'March 25th, 2024 at 2:05 pm',
  'Mon, 25 Mar 2024 14:05:00 GMT',
  'Mon Mar 25 14:05:00 +0000 2024',
  '1711375500',
  '1711375500000',
])('reads %s', (text) => expect(parseTime('at', text)).toBe(Date.UTC(2024, 2, 25, 14, 5)));

test.each([
  '2024-02-30',
  '2024-13-01',
  '2024-03-25T25:00',
  'yesterday',
  '45376',
  '2024',
  '202403',
  '2024-03-25 14:05 CST',
])('does not guess at %s', (text) => expect(() => parseTime('at', text)).toThrow('at is not a date'));

test('an ambiguous date names the flag that settles it', () => {
  expect(() => parseTime('at', '01/02/2024')).toThrow('--date-order');
  expect(parseTime('at', '01/02/2024', 'dmy')).toBe(Date.UTC(2024, 1, 1));
  expect(parseTime('at', '01/02/2024', 'mdy')).toBe(Date.UTC(2024, 0, 2));
});

test('agrees with Date on every ISO time', async () => {
  const dates = fc.date({ min: new Date('1980-01-01'), max: new Date('2199-12-31'), noInvalidDate: true });
  await fc.assert(fc.property(dates, (date) => parseTime('at', date.toISOString()) === date.getTime()));
});
