import { basename } from 'node:path';
import { UserError } from '@coursepulse/core';
import { digest, type Kind, rawTopicOf } from '@coursepulse/events';
import {
  checkChoices,
  type Imported,
  type ImportOptions,
  importRecords,
  recordId,
  SHAPES,
  withLateAttemptsLast,
} from '@coursepulse/importers';
import { deadLetter, type Outgoing } from '@coursepulse/stream';

export interface FileInput {
  kind: Kind;
  path: string;
}

function outgoing({ kind, path }: FileInput, row: Imported): Outgoing {
  const topic = rawTopicOf(kind);
  const origin = `${path === '-' ? 'stdin' : basename(path)}:${row.line}`;
  if ('fault' in row) {
    return deadLetter('importer', {
      of: { topic, position: origin, bytes: Buffer.from(row.text) },
      reason: row.fault,
    });
  }
  const { record } = row;
  return {
    topic,
    origin,
    value: record,
    // A record's edits, and a learner's attempts, must stay in order. Only Kafka reads the key.
    get key(): string {
      return kind === 'attempt'
        ? digest(record.org_id, record.learner_id?.toLowerCase())
        : recordId(kind, record);
    },
  };
}

/**
 * Batches for the raw topics, one record for each row: the row itself, or its dead letter. Every file is
 * opened and checked before the first batch, so a wrong path or header changes nothing.
 */
export async function openFiles(
  inputs: readonly FileInput[],
  options: ImportOptions,
): Promise<AsyncGenerator<Outgoing[]>> {
  if (inputs.filter(({ path }) => path === '-').length > 1)
    throw new UserError('Only one input can be standard input.');
  const files: (FileInput & Awaited<ReturnType<typeof importRecords>>)[] = [];
  for (const input of inputs)
    files.push({ ...input, ...(await importRecords(input.kind, input.path, options)) });
  checkChoices(
    options,
    inputs.flatMap(({ kind }) => SHAPES[kind].fields),
    files.map(({ names }) => names),
  );

  return (async function* (): AsyncGenerator<Outgoing[]> {
    for (const file of files) {
      const batches = file.kind === 'attempt' ? withLateAttemptsLast(file.batches) : file.batches;
      for await (const rows of batches) yield rows.map((row) => outgoing(file, row));
    }
  })();
}
