import { basename } from 'node:path';
import { UserError } from '@coursepulse/core';
import { digest, type Kind, type RawTopic, rawTopicOf } from '@coursepulse/events';
import {
  checkChoices,
  type FailedRow,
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

export function originOf(path: string, line: number): string {
  return `${path === '-' ? 'stdin' : basename(path)}:${line}`;
}

/** Its id, size and digest are those of the whole row, even if it may keep less than that. */
function letterFor(topic: RawTopic, position: string, { text, fault, kept }: FailedRow): Outgoing {
  const holding = (content: string): Outgoing<'dead-letters'> =>
    deadLetter('importer', { of: { topic, position, bytes: Buffer.from(content) }, reason: fault });
  const letter = holding(text || (kept ?? ''));
  if (kept !== undefined) letter.value.payload = holding(kept).value.payload;
  return letter;
}

function outgoing({ kind, path }: FileInput, row: Imported): Outgoing {
  const topic = rawTopicOf(kind);
  const origin = originOf(path, row.line);
  if ('fault' in row) return letterFor(topic, origin, row);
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
 * opened and checked before the first batch, so a wrong path or header changes nothing. Skipped
 * rows go to `options.onSkip` instead.
 */
export async function openFiles(
  inputs: readonly FileInput[],
  options: ImportOptions,
): Promise<AsyncGenerator<Outgoing[]>> {
  if (inputs.filter(({ path }) => path === '-').length > 1)
    throw new UserError('Only one input can be standard input.');
  const files: (FileInput & Awaited<ReturnType<typeof importRecords>>)[] = [];
  const closeAll = (): void => files.forEach((file) => file.close?.());
  try {
    for (const input of inputs)
      files.push({ ...input, ...(await importRecords(input.kind, input.path, options)) });
    checkChoices(
      options,
      inputs.flatMap(({ kind }) => SHAPES[kind].fields),
      files.map(({ names }) => names),
    );
  } catch (error) {
    closeAll();
    throw error;
  }

  return (async function* (): AsyncGenerator<Outgoing[]> {
    try {
      for (const file of files) {
        const batches = file.kind === 'attempt' ? withLateAttemptsLast(file.batches) : file.batches;
        for await (const rows of batches) yield rows.map((row) => outgoing(file, row));
      }
    } finally {
      closeAll();
    }
  })();
}
