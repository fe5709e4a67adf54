import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import avro, { type Schema, type Type } from 'avsc';
import { singleObjectHeader } from './fingerprint.js';

export interface ReleasedSchema {
  name: string;
  /** The file's own text. `Type.schema()` would drop the defaults and logical types. */
  text: string;
  type: Type;
  header: Buffer;
}

/** Every version of every record that was ever written, oldest first. */
export function readReleasedSchemas(folder: string): ReleasedSchema[] {
  return readdirSync(folder)
    .sort((a, b) => a.localeCompare(b, 'en', { numeric: true }))
    .map((file) => {
      const text = readFileSync(join(folder, file), 'utf8');
      const type = avro.Type.forSchema(JSON.parse(text) as Schema);
      return { name: file.slice(0, file.indexOf('.')), text, type, header: singleObjectHeader(type) };
    });
}
