import { appendFileSync, cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { bundledPath } from '@coursepulse/core';
import { scratch } from '../../test/support/scratch.js';
import { checksums, conflicts, faults, SUMS } from './compatibility.js';
import { generate } from './generate.js';

const { path } = scratch();

function copy() {
  const root = path();
  cpSync(bundledPath('schemas'), `${root}/schemas`, { recursive: true });
  return root;
}

/** What `npm run schemas` would say after a change to the fields in one file. */
function faultsAfter(file, change) {
  const root = copy();
  const schema = JSON.parse(readFileSync(`${root}/schemas/${file}.avsc`, 'utf8'));
  change(schema.fields, (name) => schema.fields.find((field) => field.name === name));
  writeFileSync(`${root}/schemas/${file}.avsc`, JSON.stringify(schema));
  return faults(root, generate(root)).join('\n');
}

test('every released schema is unchanged, and compatible both ways with every earlier one', () => {
  expect(faults(bundledPath())).toEqual([]);
  expect(readFileSync(bundledPath(SUMS), 'utf8')).toBe(checksums(bundledPath()));
});

test('a new field with a default is allowed', () => {
  expect(
    faultsAfter('LabeledPost', (fields) => fields.push({ name: 'extra', type: 'int', default: 0 })),
  ).toBe('');
});

test.each([
  [
    'a new field with no default',
    'LabeledPost',
    (fields) => fields.push({ name: 'extra', type: 'int' }),
    /breaks \S+LabeledPost.v1.avsc: it cannot read/,
  ],
  [
    'a wider number',
    'parts/Version',
    (_, field) => (field('trace').type = 'long'),
    /older readers cannot read it/,
  ],
  [
    'a field that becomes optional',
    'LabeledPost',
    (_, field) => (field('text').type = ['null', 'string']),
    /older readers cannot read it/,
  ],
  [
    'a renamed field with a default',
    'parts/Envelope',
    (_, field) => (field('deleted').name = 'removed'),
    /envelope.deleted is gone/,
  ],
  [
    'another unit of time',
    'LabeledPost',
    (_, field) => (field('created_at').type[1].logicalType = 'timestamp-micros'),
    /created_at has .* another logical type/,
  ],
])('%s is refused', (_name, file, change, fault) => {
  expect(faultsAfter(file, change)).toMatch(fault);
});

test('a new enum symbol is refused, even if the enum has a default', () => {
  const withSymbols = (...symbols) => ({
    type: 'record',
    name: 'R',
    fields: [{ name: 'mood', type: { type: 'enum', name: 'Mood', symbols, default: 'a' } }],
  });
  expect(conflicts(withSymbols('a'), withSymbols('a'))).toEqual([]);
  expect(conflicts(withSymbols('a'), withSymbols('a', 'b')).join()).toContain('mood has other enum symbols');
});

test('a released file may be neither edited nor removed', () => {
  const root = copy();
  appendFileSync(`${root}/schemas/released/Attempt.v1.avsc`, ' ');
  rmSync(`${root}/schemas/released/RawPost.v1.avsc`);
  expect(faults(root)).toEqual([
    expect.stringContaining('Attempt.v1.avsc was edited or removed'),
    expect.stringContaining('RawPost.v1.avsc was edited or removed'),
  ]);
});
