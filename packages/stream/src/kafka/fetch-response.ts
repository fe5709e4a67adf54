import { createRequire } from 'node:module';
import type { KafkaMessage } from 'kafkajs';
import { MAX_BATCH_BYTES } from './compression.js';

/** With a `fault`, it stands for a whole batch that cannot be read, and its value is that batch. */
export type Fetched = KafkaMessage & { fault?: string };

interface Decoder {
  readInt16(): number;
  readInt32(): number;
  readInt64(): { toString(): string };
  readString(): string;
  readBytes(): Buffer | null;
  readArray<T>(read: () => T): T[];
  readArrayAsync<T>(read: () => Promise<T>): Promise<T[]>;
}

const require = createRequire(import.meta.url);
const Decoder = require('kafkajs/src/protocol/decoder') as new (bytes: Buffer) => Decoder;
const decodeBatch = require('kafkajs/src/protocol/recordBatch/v0/decoder') as (
  decoder: Decoder,
) => Promise<{ records: Fetched[] }>;
const decodeOldFormat = require('kafkajs/src/protocol/messageSet/decoder') as (
  decoder: Decoder,
  size: number,
) => Promise<Fetched[]>;

/** Where the fields of a record batch's header lie. */
const AT = {
  length: 8,
  body: 12,
  magic: 16,
  attributes: 21,
  lastDelta: 23,
  time: 35,
  producer: 43,
  count: 57,
};
const TRANSACTIONAL = 0x10;
const MAX_BATCH_RECORDS = 500_000;
/** Once a response has expanded to this, its other batches are left for the next fetch. */
const RESPONSE_BYTES = 32 * 2 ** 20;
/** What a decoded record takes besides its bytes. */
const RECORD_OVERHEAD = 300;

export function sizeOf(messages: readonly Fetched[]): number {
  return messages.reduce(
    (sum, { key, value }) => sum + (key?.length ?? 0) + (value?.length ?? 0) + RECORD_OVERHEAD,
    0,
  );
}

async function recordsOf(batch: Buffer): Promise<Fetched[]> {
  const count = batch.readInt32BE(AT.count);
  if (count > 0 && count <= MAX_BATCH_RECORDS) {
    const decoded = await decodeBatch(new Decoder(batch)).catch(() => undefined);
    if (decoded) return decoded.records;
  }
  const first = batch.readBigInt64BE();
  const standIn = {
    offset: String(first + BigInt(batch.readInt32BE(AT.lastDelta))),
    timestamp: String(batch.readBigInt64BE(AT.time)),
    key: null,
    value: batch,
    headers: {},
    attributes: 0,
    // Compaction can leave a batch empty. It only needs passing over.
    isControlRecord: count === 0,
    batchContext: {
      producerId: String(batch.readBigInt64BE(AT.producer)),
      inTransaction: (batch.readInt16BE(AT.attributes) & TRANSACTIONAL) > 0,
    },
    fault:
      `the batch of ${count} records from offset ${String(first)} is corrupt, or expands past ` +
      `${MAX_BATCH_BYTES / 2 ** 20} MB or ${MAX_BATCH_RECORDS} records`,
  };
  return [standIn];
}

/** The messages of one partition. The broker may cut the last batch short. */
export async function messagesOf(bytes: Buffer, budget = { bytes: RESPONSE_BYTES }): Promise<Fetched[]> {
  if (bytes.length > AT.magic && bytes[AT.magic]! < 2)
    return decodeOldFormat(new Decoder(bytes), bytes.length);
  const batches: Fetched[][] = [];
  for (let at = 0; at + AT.body <= bytes.length && budget.bytes > 0;) {
    const end = at + AT.body + bytes.readUInt32BE(at + AT.length);
    if (end > bytes.length) break;
    batches.push(await recordsOf(bytes.subarray(at, end)));
    budget.bytes -= sizeOf(batches.at(-1)!);
    at = end;
  }
  return batches.flat();
}

/** Reads version 11 of Kafka's fetch response into the shape that kafkajs expects, in bounded memory. */
export async function decodeFetch(response: Buffer): Promise<unknown> {
  const read = new Decoder(response);
  const long = (): string => read.readInt64().toString();
  const budget = { bytes: RESPONSE_BYTES };
  const partition = async (): Promise<unknown> => ({
    partition: read.readInt32(),
    errorCode: read.readInt16(),
    highWatermark: long(),
    lastStableOffset: long(),
    lastStartOffset: long(),
    abortedTransactions: read.readArray(() => ({ producerId: long(), firstOffset: long() })),
    preferredReadReplica: read.readInt32(),
    messages: await messagesOf(read.readBytes() ?? Buffer.alloc(0), budget),
  });
  return {
    throttleTime: 0,
    clientSideThrottleTime: read.readInt32(),
    errorCode: read.readInt16(),
    sessionId: read.readInt32(),
    responses: await read.readArrayAsync(async () => ({
      topicName: read.readString(),
      partitions: await read.readArrayAsync(partition),
    })),
  };
}
