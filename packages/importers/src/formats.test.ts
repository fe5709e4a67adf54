import { gzipSync } from 'node:zlib';
import * as fc from 'fast-check';

import { zipSync } from 'fflate';
import { parquetWriteBuffer } from 'hyparquet-writer';
import writeWorkbook from 'write-excel-file/node';
import { UserError } from '@coursepulse/core';
import { importing } from '../../../test/support/importing.js';
import { JsonSplitter } from './json-splitter.js';

const { read, records } = importing();
const ids = async (...args) => (await records(...args)).map((row) => row.review_id ?? row);

const day = new Date(Date.UTC(2024, 2, 25));
const expected = [
  { review_id: '9007199254740993', rating: 4.5, created_at: day.getTime(), text: 'Très {bien}, "oui"' },
  { review_id: '2', rating: 2 },
];
const sheet = [
  ['Spring reviews'],
  [],
  ['ID', 'Stars', 'Date', 'Comment'],
  ['9007199254740993', 4.5, { value: day, format: 'dd/mm/yyyy' }, expected[0].text],
  [],
  [2, 2],
];
const workbook = (sheets) =>
  writeWorkbook(Object.entries(sheets).map(([name, data]) => ({ sheet: name, data }))).toBuffer();
const parquet = Buffer.from(
  parquetWriteBuffer({
    rowGroupSize: 1,
    columnData: [
      { name: 'id', data: [9007199254740993n, 2n], type: 'INT64' },
      { name: 'stars', data: [4.5, 2], type: 'DOUBLE' },
      { name: 'date', data: [day, null], type: 'TIMESTAMP' },
      { name: 'comment', data: [expected[0].text, null], type: 'STRING' },
    ],
  }),
);

test.each([
  ['xlsx', () => workbook({ Notes: [['Exported on a Monday']], Reviews: sheet })],
  ['Parquet', () => parquet],
  ['a JSON list', () => JSON.stringify(expected)],
  ['an indented list', () => `\uFEFF${JSON.stringify(expected, null, 2).replaceAll('\n', '\r\n')}`],
  ['a page', () => JSON.stringify({ count: 2, reviews: expected }, null, 1)],
  ['documents in a row', () => JSON.stringify(expected[0]) + JSON.stringify(expected[1], null, 2)],
  ['a log with comments', () => `# two {\n\n${expected.map((row) => JSON.stringify(row)).join('\n')}`],
])('%s is known by its content, plain or zipped', async (_name, make) => {
  const content = await make();
  expect(await records(content, { name: 'body' })).toEqual(expected);
  expect(await records(gzipSync(content), { name: 'body' })).toEqual(expected);
});

test('a workbook with two usable sheets asks which', async () => {
  const book = await workbook({
    Spring: sheet,
    Autumn: [
      ['id', 'text'],
      [3, 'Fine'],
    ],
  });
  await expect(read(book)).rejects.toThrow(/"Spring", "Autumn".*--sheet/);
  await expect(read(book, { sheet: 'Winter' })).rejects.toThrow('no sheet named Winter');
  expect(await ids(book, { sheet: 'autumn' })).toEqual(['3']);
});

test("a page's course is that of its records", async () => {
  const page = '{"course":"Knots","reviews":[{"text":"a"},{"text":"b","course_id":"Sails"}]}';
  expect((await records(page)).map(({ course_id }) => course_id)).toEqual(['Knots', 'Sails']);
});

test.each([
  ['closed too early', '{"id":1,"text":"a"},"rating":5}\n{"id":2,"text":"b"}\n{"id":3,"text":"c"}', 1],
  ['cut after a colon', '{"id":1,"text":\n{"id":2,"text":"b"}\n{"id":3,"text":"c"}', 1],
  [
    'in a list, with a stray quote',
    '[\n{"id":1,"text":"5" disk"},\n{"id":2,"text":"b"},\n{"id":3,"text":"c"}\n]',
    2,
  ],
  [
    'indented, with a stray quote',
    '[{\n "text": "5" disk",\n "id": 1\n},\n{"id":2,"text":"b"},{"id":3,"text":"c"}]',
    1,
  ],
])('broken JSON costs one record: %s', async (_name, content, line) => {
  expect(await ids(content)).toEqual([expect.stringMatching(`^${line}: not valid JSON`), '2', '3']);
});

test('a list that breaks off says so', async () => {
  expect(await ids('[{"id":1,"text":"a"},\n')).toEqual(['1', '2: the JSON list is cut short']);
});

describe('limits', () => {
  test('a JSON value past one is refused before its end, and the next is read', async () => {
    const splitter = new JsonSplitter(false);
    expect(splitter.read(Buffer.from(`{"a":${'['.repeat(100)}`))[0].fault).toContain('100 levels');
    expect(splitter.read(Buffer.from(`${']'.repeat(100)}}\n{"text":"`))).toEqual([]);
    expect(splitter.read(Buffer.alloc(16 * 2 ** 20, 'x'))[0].fault).toContain('16 MB');
    expect(splitter.read(Buffer.from('"}\n{}'))).toEqual([{ line: 3, bytes: Buffer.from('{}') }]);
  });

  test('a page may be longer than a record', async () => {
    const data = Array.from({ length: 10 }, (_, id) => ({ id, text: 'x'.repeat(40_000) }));
    expect(await ids(JSON.stringify({ data }))).toHaveLength(10);
    expect(await ids(JSON.stringify({ text: 'a', data }))).toEqual([expect.stringContaining('262144')]);
  });

  test('a workbook is refused by its unpacked size, unopened', async () => {
    const zip = zipSync({ 'xl/workbook.xml': new Uint8Array(65 * 2 ** 20) }, { level: 1 });
    await expect(read(zip)).rejects.toThrow('limit of 64 MB');
  });
});

test('values are found whatever their arrangement, and wherever the chunks end', async () => {
  const objects = fc.array(fc.dictionary(fc.string(), fc.jsonValue()), { minLength: 1 });
  await fc.assert(
    fc.property(
      objects,
      fc.constantFrom(0, 2),
      fc.constantFrom('list', '\n', '\r\n', ''),
      fc.integer({ min: 1, max: 40 }),
      (values, indent, between, size) => {
        const write = (value) => JSON.stringify(value, null, indent);
        const bytes = Buffer.from(between === 'list' ? write(values) : values.map(write).join(between));
        const [splitter, pieces] = [new JsonSplitter(false), []];
        for (let at = 0; at < bytes.length; at += size)
          pieces.push(...splitter.read(bytes.subarray(at, at + size)));
        expect([...pieces, ...splitter.end()].map((piece) => write(JSON.parse(piece.bytes)))).toEqual(
          values.map(write),
        );
      },
    ),
  );
});

test.each([
  ['xlsx', () => workbook({ Reviews: sheet })],
  ['Parquet', () => parquet],
  ['gzip', () => gzipSync('Comment,Stars\nFine,4\n')],
  ['JSON', () => JSON.stringify({ data: expected }, null, 1)],
  ['CSV', () => 'Title\n\nStudent,Comment,Stars\nAda,"Fine, ""yes""",4\nBo,"Two\nlines",2\n'],
])('damaged %s gives rows or a clear error', async (name, make) => {
  const whole = Buffer.from(await make());
  const damage = fc.array(fc.tuple(fc.nat(whole.length - 1), fc.nat(255)), { minLength: 1, maxLength: 4 });
  await fc.assert(
    fc.asyncProperty(damage, fc.option(fc.nat(whole.length), { freq: 2 }), async (changes, end) => {
      const bytes = Buffer.from(whole);
      for (const [at, byte] of changes) bytes[at] = byte;
      const rows = await read(changes.length > 3 ? bytes.subarray(0, end ?? undefined) : bytes).catch(
        (error) => (expect(error).toBeInstanceOf(UserError), []),
      );
      for (const row of rows) expect(row.fault ?? row.record.text ?? row.record.rating).toBeDefined();
    }),
    // Each of these starts a process.
    { numRuns: ['xlsx', 'Parquet'].includes(name) ? 8 : 200 },
  );
});
