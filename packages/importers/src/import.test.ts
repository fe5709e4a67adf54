import { hash } from 'node:crypto';
import { gzipSync } from 'node:zlib';
import * as fc from 'fast-check';
import iconv from 'iconv-lite';
import Papa from 'papaparse';
import { UserError } from '@coursepulse/core';
import { importing } from '../../../test/support/importing.js';
import { recordId } from './identity.js';
import { importRecords } from './import.js';

const { path, read, records } = importing();
const ids = async (...args) => (await records(...args)).map((record) => record.derived_id);

describe('a file as people save it', () => {
  const clean =
    'review_id,rating,created_at,text\nr1,4.5,2024-03-25,"Good, “très” good"\nr2,2,2024-04-01,"Two\nlines"\n';
  const expected = [
    { review_id: 'r1', rating: 4.5, created_at: Date.UTC(2024, 2, 25), text: 'Good, “très” good' },
    { review_id: 'r2', rating: 2, created_at: Date.UTC(2024, 3, 1), text: 'Two\nlines' },
  ];

  test.each([
    ['clean', clean],
    ['CRLF with a byte-order mark', `\uFEFF${clean.replaceAll('\n', '\r\n')}`],
    ['CR, with no last line end', clean.trim().replaceAll('\n', '\r')],
    ['a title and empty rows', `Reviews, spring term\n\n${clean.replace('\nr2', '\n,,,\n\nr2')}\n\n`],
    [
      'semicolons and day-first dates',
      'Review ID; Rating ;CREATED AT;Text;\nr1;4,5;25/03/2024;Good, “très” good;\nr2;2;01/04/2024;"Two\nlines"\n',
    ],
    [
      'tabs and month-first dates',
      'text\tid\trating\tcreatedAt\n"Good, “très” good"\tr1\t4.5\t3/25/24\n"Two\nlines"\tr2\t2.0\t4/1/24\n',
    ],
    ['two exports joined', clean.replace('\nr2', '\nreview_id,rating,created_at,text\nr2')],
    ['UTF-16', iconv.encode(clean, 'utf-16le', { addBOM: true })],
    ['Windows-1252, named', iconv.encode(clean, 'windows-1252'), { encoding: 'windows-1252' }],
    ['gzip', gzipSync(clean), { name: 'reviews.csv.gz' }],
    ['JSON Lines', expected.map((row) => JSON.stringify(row)).join('\n\n')],
    ['mapped columns', clean.replace('text', 'Comment'), { map: { text: 'comment' } }],
  ])('%s', async (_name, content, options = {}) => expect(await records(content, options)).toEqual(expected));
});

test('a bad row costs that row only, and is reported with its line and cause', async () => {
  const lines = [
    'review_id,text,rating',
    'a,"never closed,5',
    'b,"Fine, thanks",4',
    'c,too,many,3',
    'd,Fine,eleven',
    'e,caf\xE9,3',
    `f,${'x'.repeat(50_001)},3`,
    `g,${'x'.repeat(900_000)},3`,
    'h,,',
    'i,,2',
    '1.29385E+18,Rounded,1',
    'j,The 5" disk,1',
    'k,"open to the end,1',
    'l,Last,1',
  ];
  expect((await records(Buffer.from(lines.join('\n'), 'latin1'))).map((row) => row.review_id ?? row)).toEqual(
    [
      expect.stringMatching(/^2: a quote is not closed/),
      'b',
      '4: the row has 4 fields, but the header has 3',
      '5: rating must be a number from 1 to 5',
      expect.stringMatching(/^6: not valid UTF-8.*--encoding/),
      '7: text is longer than the limit of 50000 characters',
      '8: the record is longer than the limit of 262144 characters',
      '9: text and rating are both missing',
      'i',
      expect.stringMatching(/^11: review_id was rounded/),
      'j',
      expect.stringMatching(/^13: a quote/),
      'l',
    ],
  );
});

test('a file with one column needs no quotes around commas', async () => {
  const rows = await records('Text\nGood, but long; 4|5\n"Quoted, too"\n');
  expect(rows.map(({ text }) => text)).toEqual(['Good, but long; 4|5', 'Quoted, too']);
});

test('a broken JSON line costs that line only', async () => {
  expect(
    await records('{"id":1,"text":"a"}\n{"text": "secret\n[1]\n{"text":{}}\n{"id":2,"text":"b"}'),
  ).toEqual([
    { review_id: '1', text: 'a' },
    expect.stringMatching(/^2: not valid JSON at character \d+$/),
    '3: not a JSON object',
    '4: text must be a single value, not a list or an object',
    { review_id: '2', text: 'b' },
  ]);
});

test.each([
  ['Name,Thoughts\nAnn,Fine', /no text.* column.*"Name", "Thoughts".*--map/],
  ['text,Text\na,b', /two columns could be text/],

  ['\n\n', /is empty/],
])('refuses the file %j at once', (content, message) => expect(read(content)).rejects.toThrow(message));

test('a JSON review whose words are under another name is not taken for a bare rating', async () => {
  const lines = '{"id":1,"rating":4,"thoughts":"Very good"}\n{"id":2,"rating":4,"lang":"en"}';
  expect(await records(lines)).toEqual([
    expect.stringContaining('no text field'),
    { review_id: '2', rating: 4 },
  ]);
  expect((await records(lines, { map: { text: 'thoughts' } }))[0].text).toBe('Very good');
});

test('names a file that is not there', () =>
  expect(importRecords('review', path('absent.csv'))).rejects.toThrow(/absent.csv: no such file/));

test('keeps only the columns that are fields or are asked for', async () => {
  expect(await records('id,text,Term,Password\n1,Fine,Spring,x', { attributes: ['term'] })).toEqual([
    { review_id: '1', text: 'Fine', attributes: { term: 'Spring' } },
  ]);
});

test('reads credit and skills', async () => {
  const rows = await records(
    'learner_id,skills,correct\na,x | y|x,TRUE\na,x,"0,5"\na,x,25%\na,x,2\na,,1\n,x,1',
    { kind: 'attempt' },
  );
  expect(rows.map((row) => (row.skills ? [row.skills, row.correct] : row))).toEqual([
    [['x', 'y'], 1],
    [['x'], 0.5],
    [['x'], 0.25],
    '5: correct must be true, false, or a number from 0 to 1',
    '6: exercise_id and skills are both missing',
    '7: learner_id is missing',
  ]);
});

test('whatever CSV can hold is read back, across block boundaries', async () => {
  const text = fc
    .string({ unit: fc.constantFrom('a', '"', ',', '\n', ' ', 'é', '😀', 'x'.repeat(3000)), maxLength: 40 })
    .map((body) => `<${body}>`);
  await fc.assert(
    fc.asyncProperty(fc.array(text, { minLength: 1, maxLength: 150, size: 'max' }), async (texts) => {
      const rows = await records(Papa.unparse(texts.map((body, id) => ({ id, text: body }))));
      expect(rows.map((row) => row.text)).toEqual(texts);
    }),
    { numRuns: 30 },
  );
});

test('any bytes give rows or a clear error', async () => {
  const soup = fc
    .string({ unit: fc.constantFrom('"', ',', '\n', '\r', 'a', '\uFEFF', '{', '\0'), size: 'large' })
    .map((text) => Buffer.from(text));
  await fc.assert(
    fc.asyncProperty(
      fc.constantFrom('', 'id,text\n', '{"text":"a"}\n'),
      fc.oneof(fc.uint8Array(), soup),
      async (start, bytes) => {
        const rows = await read(Buffer.concat([Buffer.from(start), bytes])).catch(
          (error) => (expect(error).toBeInstanceOf(UserError), []),
        );
        for (const row of rows) expect(row.fault ?? row.record.text).toEqual(expect.any(String));
      },
    ),
  );
});

describe('rows without ids', () => {
  test.each([
    ['undated', 'text\n', 'Great course\n'],
    ['dated', 'text,created_at\n', 'Great course,2024-03-25\n'],
  ])('equal %s rows stay apart, and keep their ids when the file grows', async (_name, header, row) => {
    const grown = await ids(header + row.repeat(3));
    expect(new Set(grown).size).toBe(3);
    expect(await ids(header + row.repeat(2))).toEqual(grown.slice(0, 2));
  });

  test('thousands of dated rows, each twice, all differ', async () => {
    const rows = Array.from({ length: 3000 }, (_, i) => `${i},2024-03-25\n`).join('');
    expect(new Set(await ids(`text,created_at\n${rows}${rows}`)).size).toBe(6000);
  });

  test("a learner's ids do not depend on other learners' rows", async () => {
    const header = 'learner_id,exercise_id,correct\n';
    const alone = await ids(`${header}a,e,0\na,e,0`, { kind: 'attempt' });
    const mixed = await ids(`${header}b,e,1\na,e,0\nb,e,1\na,e,0`, { kind: 'attempt' });
    expect([mixed[1], mixed[3]]).toEqual(alone);
    expect(alone[0]).not.toBe(alone[1]);
  });

  test('ids are part of the stored format', async () => {
    const [review] = await records('course_id,text\nc,Great course');
    const sha = (parts) => hash('sha256', parts).slice(0, 32);
    expect(review.derived_id).toBe(
      `auto-${sha('[null,null,null,"c",null,null,"Great course",null,null,null,null,null]')}`,
    );
    expect(recordId('review', { course_id: 'c', review_id: 'r1' })).toBe(
      sha('["review",null,null,"c","r1",null,null]'),
    );
  });
});
