import { BadRecord, log } from '@coursepulse/core';
import { type Envelope, type Kind, KINDS, Pseudonyms, type RawTopic, rawTopicOf } from '@coursepulse/events';
import { contentDigest, type RawRecord, readMessage, stampMessage } from '@coursepulse/importers';
import type { Delivery, Outgoing, Rejection, Worker } from '@coursepulse/stream';
import { assignRevisions, type Content, pseudonymKey, type Warehouse } from '@coursepulse/warehouse';
import { clean } from '../keys.js';
import { prepareAttempt, prepareText, withoutAddresses } from '../prepare.js';
import { Suppression } from '../suppression.js';

const KIND_OF = Object.fromEntries(KINDS.map((kind) => [rawTopicOf(kind), kind])) as Record<RawTopic, Kind>;

interface Prepared {
  output: Outgoing<'text.clean' | 'attempts.clean'>;
  position: string;
  /** Absent for an attempt whose id is derived from its content: it has one revision, 0. */
  content?: Content;
}

function prepare(kind: Kind, parsed: RawRecord, position: string, pseudonyms: Pseudonyms): Prepared {
  const raw = withoutAddresses(kind, parsed, pseudonyms);
  const contentOf = ({ id, deleted }: Envelope): Content => ({
    id,
    deleted,
    digest: contentDigest(raw),
    stated: raw.revision ?? raw.updated_at,
  });

  // Keyed afresh: other producers partition in their own ways.
  const output = clean(
    kind === 'attempt' ? prepareAttempt(raw, pseudonyms) : prepareText(kind, raw, pseudonyms),
  );
  return {
    output,
    position,
    content: kind !== 'attempt' || raw.attempt_id ? contentOf(output.value.envelope) : undefined,
  };
}

function prepareBatch(
  batch: Delivery<RawTopic>[],
  pseudonyms: Pseudonyms,
): { prepared: Prepared[]; rejections: Rejection[]; skipped: number } {
  const prepared: Prepared[] = [];
  const rejections: Rejection[] = [];
  let skipped = 0;
  for (const delivery of batch) {
    const { topic, value, timestamp = '' } = delivery;
    const kind = KIND_OF[topic];
    const items = readMessage(kind, value);
    for (const [i, item] of items.entries()) {
      const position = items.length > 1 ? `${delivery.position}#${i + 1}` : delivery.position;
      try {
        if ('skip' in item) skipped++;
        else if ('fault' in item) throw new BadRecord(item.fault);
        else {
          stampMessage(kind, item.record, `${position}@${timestamp}`);
          prepared.push(prepare(kind, item.record, position, pseudonyms));
        }
      } catch (error) {
        if (!(error instanceof BadRecord)) throw error;
        // A message of several records is not kept once for each that fails.
        const part = { topic, position, bytes: Buffer.from(('kept' in item && item.kept) || '') };
        rejections.push({ of: items.length > 1 ? part : delivery, reason: error.message });
      }
    }
  }
  return { prepared, rejections, skipped };
}

/** Validates, cleans and masks raw records, and gives each its envelope. Those of forgotten people end here. */
export async function preprocessor(
  warehouse: Warehouse,
  ownKey?: string,
  onForgotten?: (position: string) => void,
): Promise<Worker<RawTopic>> {
  const forgotten = new Suppression(warehouse);
  const pseudonyms = new Pseudonyms(await pseudonymKey(warehouse, ownKey));
  return {
    name: 'preprocessor',
    inputs: KINDS.map(rawTopicOf),
    batchSize: 5_000,
    // Each batch is an insert.
    lingerMs: 50,
    async process(batch) {
      await forgotten.catchUp();
      const { prepared: all, rejections, skipped } = prepareBatch(batch, pseudonyms);
      const prepared = all.filter(({ output }) => !forgotten.covers(output.value));
      if (skipped > 0) log.info({ skipped }, 'skipped events of other kinds');

      const editable = prepared.filter(({ content }) => content);
      const revisions = await assignRevisions(
        warehouse,
        editable.map(({ content }) => content!),
      );
      editable.forEach(({ output }, i) => (output.value.envelope.version.revision = revisions[i]!));
      for (const { output, position } of all) if (forgotten.covers(output.value)) onForgotten?.(position);
      return { outputs: prepared.map(({ output }) => output), rejections };
    },
  };
}
