import { createRequire } from 'node:module';
import type { Socket } from 'node:net';
import { decodeFetch } from './fetch-response.js';

// Corrections to the internals of kafkajs 2.2.4, which is why its version is pinned.
const require = createRequire(import.meta.url);

interface Fetched {
  offset: string;
  key: Buffer | null;
  isControlRecord: boolean;
  batchContext: { producerId: string; inTransaction: boolean };
}

interface FetchedPartition {
  messages: Fetched[];
  abortedTransactions?: { producerId: string; firstOffset: string }[] | null;
}

interface Broker {
  fetch: (this: Broker, request: unknown) => Promise<{ responses: { partitions: FetchedPartition[] }[] }>;
}

interface Connection {
  socket?: Socket;
  connect: (this: Connection) => Promise<unknown>;
}

interface RequestQueue {
  pending: unknown[];
  scheduleCheckPendingRequests: (this: RequestQueue) => void;
}

/** Marks the records of aborted transactions as control records, which kafkajs passes over unseen. */
function hideAborted(partition: FetchedPartition): void {
  const latestFirst = (partition.abortedTransactions ?? []).toSorted(
    (a, b) => Number(b.firstOffset) - Number(a.firstOffset),
  );
  partition.abortedTransactions = [];
  if (latestFirst.length === 0) return;

  const aborting = new Set<string>();
  for (const message of partition.messages) {
    const { producerId, inTransaction } = message.batchContext;
    while (Number(latestFirst.at(-1)?.firstOffset) <= Number(message.offset))
      aborting.add(latestFirst.pop()!.producerId);
    if (!message.isControlRecord) message.isControlRecord = inTransaction && aborting.has(producerId);
    else if (message.key?.readInt16BE(2) === 0) aborting.delete(producerId);
  }
}

/** kafkajs's own filter lets aborted records through when producers interleave, or a key is four zero bytes. */
function correctReadCommitted(): void {
  const { prototype } = require('kafkajs/src/broker') as { prototype: Broker };
  const { fetch } = prototype;
  prototype.fetch = async function (request) {
    const response = await fetch.call(this, request);
    for (const { partitions } of response.responses) partitions.forEach(hideAborted);
    return response;
  };
}

/** With nothing queued, each connection would wake every millisecond, on a timer that Node warns about. */
function stopIdleTimer(): void {
  const { prototype } = require('kafkajs/src/network/requestQueue') as { prototype: RequestQueue };
  const schedule = prototype.scheduleCheckPendingRequests;
  prototype.scheduleCheckPendingRequests = function () {
    if (this.pending.length > 0) schedule.call(this);
  };
}

/** Nagle's algorithm would hold back the end of a request until the broker's delayed acknowledgement. */
function sendAtOnce(): void {
  const { prototype } = require('kafkajs/src/network/connection') as { prototype: Connection };
  const { connect } = prototype;
  prototype.connect = async function () {
    const connected = await connect.call(this);
    this.socket?.setNoDelay();
    return connected;
  };
}

/** One batch that kafkajs cannot decode would fail every fetch from its broker, for good. */
function passUnreadableBatches(): void {
  (require('kafkajs/src/protocol/requests/fetch/v11/response') as { decode: unknown }).decode = decodeFetch;
}

export function patchKafkajs(): void {
  sendAtOnce();
  passUnreadableBatches();
  correctReadCommitted();
  stopIdleTimer();
}
