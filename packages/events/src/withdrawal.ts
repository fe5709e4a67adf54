import avro from 'avsc';
import { bundledPath } from '@coursepulse/core';
import type { Context, Envelope, Version } from './generated.js';
import { readReleasedSchemas } from './schemas.js';
import { type RecordOf, TOPICS, type WithdrawnTopic } from './topics.js';

export interface Enveloped {
  envelope: Envelope;
  context: Context;
}

/** The version of a forgotten person's records. No source's revision reaches it. */
export const FORGOTTEN: Version = { revision: 9e15, generation: 2 ** 31 - 1, trace: 0 };

const EMPTY: Record<string, unknown> = { string: '', boolean: false, int: 0, double: 0, array: [], map: {} };
let blanks: Map<string, object> | undefined;

function blankOf(topic: WithdrawnTopic): object {
  blanks ??= new Map(
    readReleasedSchemas(bundledPath('schemas', 'released')).map(({ name, type }) => [
      name,
      Object.fromEntries(
        (type instanceof avro.types.RecordType ? type.fields : []).map((field) => [
          field.name,
          EMPTY[field.type.typeName] ?? null,
        ]),
      ),
    ]),
  );
  return blanks.get(TOPICS[topic])!;
}

/** A deleted copy that says where a record was and nothing else. A post keeps its id, which replies name anyway. */
export function withdrawal<T extends WithdrawnTopic>(
  topic: T,
  { envelope, context: { org_id, course_id }, post_id }: Enveloped & { post_id?: string },
): RecordOf<T> {
  const blank = blankOf(topic);
  return {
    ...blank,
    ...('post_id' in blank && { post_id }),
    envelope: { ...envelope, deleted: true, version: FORGOTTEN },
    context: { org_id, course_id, source: '', cohort: '', attributes: {} },
  } as RecordOf<T>;
}
