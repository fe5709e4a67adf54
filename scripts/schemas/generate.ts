import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';

type AvroType = string | AvroType[] | AvroRecord | { type: string; items?: AvroType; values?: AvroType };

interface AvroRecord {
  type: 'record';
  name: string;
  doc: string;
  fields: { name: string; type: AvroType; doc: string }[];
}

const PRIMITIVES: Record<string, string> = {
  null: 'null',
  boolean: 'boolean',
  int: 'number',
  long: 'number',
  double: 'number',
  string: 'string',
  bytes: 'Buffer',
};

function readRecords(folder: string): AvroRecord[] {
  return readdirSync(folder)
    .filter((file) => file.endsWith('.avsc'))
    .sort((a, b) => a.localeCompare(b, 'en', { numeric: true }))
    .map((file) => JSON.parse(readFileSync(join(folder, file), 'utf8')) as AvroRecord);
}

function typeScriptOf(type: AvroType): string {
  if (typeof type === 'string') return PRIMITIVES[type] ?? type;
  if (Array.isArray(type)) return type.map(typeScriptOf).join(' | ');
  if ('fields' in type) return type.name;
  if (type.items) return `${typeScriptOf(type.items)}[]`;
  if (type.values) return `Record<string, ${typeScriptOf(type.values)}>`;
  return typeScriptOf(type.type);
}

function interfaceOf({ name, doc, fields }: AvroRecord): string {
  const lines = fields.map(
    (field) => `  /** ${field.doc} */\n  ${field.name}: ${typeScriptOf(field.type)};\n`,
  );
  return `/** ${doc} */\nexport interface ${name} {\n${lines.join('')}}\n`;
}

/** Inlines each part where it is first used, which is how Avro defines a named type. */
function inline(type: AvroType, unused: Map<string, AvroRecord>): AvroType {
  if (typeof type === 'string') {
    const part = unused.get(type);
    unused.delete(type);
    return part ? inline(part, unused) : type;
  }
  if (Array.isArray(type)) return type.map((branch) => inline(branch, unused));
  if ('fields' in type) {
    return { ...type, fields: type.fields.map((field) => ({ ...field, type: inline(field.type, unused) })) };
  }
  if (type.items) return { ...type, items: inline(type.items, unused) };
  if (type.values) return { ...type, values: inline(type.values, unused) };
  return type;
}

/**
 * The files that follow from `schemas/`, by path: the TypeScript types, and a new self-contained version
 * under `schemas/released/` for each record that differs from its latest one.
 */
export function generate(root: string): Map<string, string> {
  const parts = readRecords(join(root, 'schemas/parts'));
  const records = readRecords(join(root, 'schemas'));
  const released = readRecords(join(root, 'schemas/released'));

  const byName = `export interface Records {\n${records.map(({ name }) => `  ${name}: ${name};\n`).join('')}}\n`;
  const source = [
    '// Generated from schemas/ by `npm run schemas`.\n',
    ...[...parts, ...records].map(interfaceOf),
    byName,
  ];
  const files = new Map([['packages/events/src/generated.ts', source.join('\n')]]);

  for (const record of records) {
    const whole = inline(record, new Map(parts.map((part) => [part.name, part])));
    const versions = released.filter(({ name }) => name === record.name);
    if (!isDeepStrictEqual(versions.at(-1), whole)) {
      files.set(`schemas/released/${record.name}.v${versions.length + 1}.avsc`, JSON.stringify(whole));
    }
  }
  return files;
}
