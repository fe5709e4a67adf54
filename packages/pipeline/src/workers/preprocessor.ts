import { BadRecord, log } from '@coursepulse/core';
import { type Envelope, type Kind, KINDS, Pseudonyms, type RawTopic, rawTopicOf } from '@coursepulse/events';
import { contentDigest, type RawRecord, readMessage, stampMessage } from '@coursepulse/importers';
import type { Delivery, Outgoing, Rejection, Worker } from '@coursepulse/stream';
import { assignRevisions, type Content, pseudonymKey, type Warehouse } from '@coursepulse/warehouse';
import { prepareAttempt, prepareText, withoutAddresses } from '../prepare.js';

const KIND_OF = Object.fromEntries(KINDS.map((kind) => [rawTopicOf(kind), kind])) as Record<RawTopic, Kind>;

interface Prepared {
  output: Outgoing<'text.clean' | 'attempts.clean'>;
  /** Absent for an attempt whose id is derived from its content: it has one revision, 0. */
  content?: Content;
}

function prepare(kind: Kind, parsed: RawRecord, pseudonyms: Pseudonyms): Prepared {
  const raw = withoutAddresses(kind, parsed, pseudonyms);
  const contentOf = ({ id, deleted }: Envelope): Content => ({
    id,
    deleted,
    digest: contentDigest(raw),
    stated: raw.revision ?? raw.updated_at,
  });

  if (kind !== 'attempt') {
    const text = prepareText(kind, raw, pseudonyms);
    return {
      output: { topic: 'text.clean', key: text.envelope.id, value: text },
      content: contentOf(text.envelope),
    };
  }
  // Keyed afresh by learner: other producers partition in their own ways.
  const attempt = prepareAttempt(raw, pseudonyms);
  return {
    output: { topic: 'attempts.clean', key: attempt.envelope.subject!, value: attempt },
    content: raw.attempt_id ? contentOf(attempt.envelope) : undefined,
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
          prepared.push(prepare(kind, item.record, pseudonyms));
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

/** Validates, cleans and masks raw records, and gives each its envelope. */
export async function preprocessor(warehouse: Warehouse, ownKey?: string): Promise<Worker<RawTopic>> {
  const pseudonyms = new Pseudonyms(await pseudonymKey(warehouse, ownKey));
  return {
    name: 'preprocessor',
    inputs: KINDS.map(rawTopicOf),
    batchSize: 5_000,
    async process(batch) {
      const { prepared, rejections, skipped } = prepareBatch(batch, pseudonyms);
      if (skipped > 0) log.info({ skipped }, 'skipped events of other kinds');

      const editable = prepared.filter(({ content }) => content);
      const revisions = await assignRevisions(
        warehouse,
        editable.map(({ content }) => content!),
      );
      editable.forEach(({ output }, i) => (output.value.envelope.version.revision = revisions[i]!));
      return { outputs: prepared.map(({ output }) => output), rejections };
    },
  };
}
