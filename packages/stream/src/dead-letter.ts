import { hash } from 'node:crypto';
import { digest, isRawTopic } from '@coursepulse/events';
import { maskContacts } from '@coursepulse/text';
import type { Outgoing, Rejection } from './contract.js';

const PAYLOAD_BYTES = 4096;
const REASON_LENGTH = 2000;
/** Masking looks this much further, so that the cut cannot leave half an address behind. */
const LOOKAHEAD_BYTES = 512;

export function deadLetter(worker: string, { of, reason }: Rejection): Outgoing<'dead-letters'> {
  const bytes = of.bytes ?? Buffer.from(JSON.stringify(of.value));
  const start = bytes.subarray(0, PAYLOAD_BYTES + LOOKAHEAD_BYTES);
  const text = start.toString();
  // A record past the preprocessor is masked already, and its subject must stay whole for `forget` to find it.
  const masked = of.value && !isRawTopic(of.topic) ? text : maskContacts(text);
  // With nothing to mask the bytes stay exact, even if they are not text.
  const payload = masked === text ? start : Buffer.from(masked);
  const payloadDigest = hash('sha256', bytes);
  const id = digest(worker, of.topic, of.position, payloadDigest);
  return {
    topic: 'dead-letters',
    key: id,
    value: {
      id,
      worker,
      topic: of.topic,
      position: of.position,
      reason: reason.slice(0, REASON_LENGTH).toWellFormed(),
      payload: payload.subarray(0, PAYLOAD_BYTES),
      payload_size: bytes.length,
      payload_digest: payloadDigest,
      rejected_at: Date.now(),
    },
  };
}
