import { hash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import avro, { type Schema } from 'avsc';

export const SUMS = 'schemas/released.sha256';

interface Part {
  name?: string;
  logicalType?: string;
  symbols?: string[];
  type?: unknown;
  items?: unknown;
  values?: unknown;
  fields?: Part[];
}

/** Each field by its path, with what Avro's resolution lets change unseen: its unit of time, or its enum's symbols. */
function meanings(schema: unknown, path = '', found = new Map<string, string[]>()): Map<string, string[]> {
  if (typeof schema !== 'object' || schema === null) return found;
  if (Array.isArray(schema)) for (const branch of schema) meanings(branch, path, found);
  const { logicalType, symbols = [], items, values, fields = [] } = schema as Part;
  found.get(path)?.push(...symbols, ...(logicalType ? [logicalType] : []));
  for (const { name, type } of fields) meanings(type, `${path}.${name}`, found.set(`${path}.${name}`, []));
  return meanings(items ?? values, path, found);
}

function cannotRead(reader: Schema, writer: Schema): string | undefined {
  try {
    avro.Type.forSchema(reader).createResolver(avro.Type.forSchema(writer));
    return undefined;
  } catch (error) {
    return (error as Error).message.slice(0, 200);
  }
}

/** Why a subscriber on one of two versions could not read the other's records, if there is a reason. */
export function conflicts(older: Schema, newer: Schema): string[] {
  const [backward, forward] = [cannotRead(newer, older), cannotRead(older, newer)];
  const now = meanings(newer);
  const changed = [...meanings(older)].flatMap(([path, meaning]) => {
    if (!now.has(path)) return [`the field ${path.slice(1)} is gone`];
    const same = now.get(path)!.join() === meaning.join();
    return same ? [] : [`the field ${path.slice(1)} has other enum symbols or another logical type`];
  });
  return [
    ...(backward ? [`it cannot read the older records (${backward})`] : []),
    ...(forward ? [`older readers cannot read it (${forward})`] : []),
    ...changed,
  ];
}

/** The released schemas' texts by path, oldest first, with any that are about to be added. */
function released(root: string, added: Map<string, string>): [path: string, text: string][] {
  const paths = readdirSync(join(root, 'schemas/released')).map((file) => `schemas/released/${file}`);
  const present = paths.map((path): [string, string] => [path, readFileSync(join(root, path), 'utf8')]);
  const all = [...present, ...[...added].filter(([path]) => path.endsWith('.avsc'))];
  return all.sort(([a], [b]) => a.localeCompare(b, 'en', { numeric: true }));
}

/** In the format of `sha256sum`. */
export function checksums(root: string): string {
  return released(root, new Map())
    .map(([path, text]) => `${hash('sha256', text)}  ${path}\n`)
    .join('');
}

/** All that forbids the schemas under `root`, with `added`: each version is held to every earlier one, both ways. */
export function faults(root: string, added = new Map<string, string>()): string[] {
  const sums = checksums(root);
  const edited = readFileSync(join(root, SUMS), 'utf8')
    .split('\n')
    .filter((line) => !sums.includes(line))
    .map((line) => `${line.slice(66)} was edited or removed, but a released schema never changes`);
  const versions = released(root, added).map(([path, text]) => ({
    path,
    record: path.split('.')[0],
    schema: JSON.parse(text) as Schema,
  }));
  const broken = versions.flatMap((newer, i) =>
    versions
      .slice(0, i)
      .filter(({ record }) => record === newer.record)
      .flatMap((older) =>
        conflicts(older.schema, newer.schema).map((why) => `${newer.path} breaks ${older.path}: ${why}`),
      ),
  );
  return [...edited, ...broken];
}
