import type { RecordOf, Topic } from '@coursepulse/events';

/** A record on its way to a topic. Records with one key keep their order. */
export type Outgoing<T extends Topic = Topic> = {
  [Name in T]: {
    topic: Name;
    key: string;
    value: RecordOf<Name>;
    /** `file:line`, if it was read from a file. A dead letter reports this instead of the offset. */
    origin?: string;
  };
}[T];

export interface Received {
  topic: Topic;
  /** Where people can find it: `file:line` or `topic:partition:offset`. */
  position: string;
  /** When the broker took it. With the position it names a message, even if its topic is made again. */
  timestamp?: string;
  /** The message as it was sent, where the transport has bytes. */
  bytes?: Buffer;
}

export type Delivery<T extends Topic = Topic> = {
  [Name in T]: Received & { topic: Name; value: RecordOf<Name> };
}[T];

export interface Rejection {
  of: Received & { value?: unknown };
  /** Must not quote the record: reasons are logged. */
  reason: string;
}

export interface Result {
  outputs: Outgoing[];
  rejections?: Rejection[];
}

/**
 * A function from a batch to outputs and rejections. It knows nothing of the transport.
 *
 * A batch may be delivered more than once, so `process` must be safe to repeat. It is never called twice at
 * the same time, and must not block the event loop for long: heartbeats share it.
 */
export interface Worker<T extends Topic = Topic> {
  name: string;
  inputs: readonly T[];
  /** The most records to take from Kafka between commits. */
  batchSize: number;
  /** On Kafka, the least time from one batch to the next, unless that is full. For work that costs much for each batch. */
  lingerMs?: number;
  /**
   * A bad record is a rejection. Throw `Unavailable` to have the batch retried, and `UserError` to stop. After any
   * other error a `Breaker` may repeat parts of the batch, or an earlier record; without one it is fatal.
   * A batch that leads to more outputs than memory should hold can hand them on in parts, through `publish`.
   */
  process(batch: Delivery<T>[], publish: Transport['publish']): Result | Promise<Result>;
  /** Drops cached state. Called between batches, after a failure and whenever partitions may have moved. */
  reset?(): void;
}

export interface Batch {
  deliveries: Delivery[];
  /** Messages that could not be decoded. */
  undecodable: Rejection[];
  /** Another process may have handled these keys since the last batch. */
  reassigned: boolean;
}

export interface Lag {
  topic: Topic;
  partition: number;
  /** Offsets between the last commit and the end of the partition. */
  records: number;
}

export interface Handled {
  batch: Batch;
  rejections: readonly Rejection[];
  /** Retries included. */
  seconds: number;
}

/** Is told what a worker's loop does. No method may throw or block. */
export interface Observer {
  /** A batch is durable. */
  handled(what: Handled): void;
  published(records: readonly Outgoing[]): void;
  /** The transport answered, and there was nothing to do. */
  idle(): void;
  /** Something failed, and will be tried again. */
  retrying(): void;
  /** The worker has been given its partitions, whose lags can be asked for, or has lost them. */
  assigned(lags: (() => Lag[]) | undefined): void;
}

export interface Subscription {
  /** Subscribers with one name share the records between them. */
  name: string;
  topics: readonly Topic[];
  batchSize: number;
  lingerMs?: number;
  /**
   * The batch counts as done, and its offsets move, only once this resolves. Once `leaving` aborts, it need not wait
   * for an outage to end: the batch will be delivered again.
   */
  handle(batch: Batch, leaving?: AbortSignal): Promise<void>;
  observer?: Observer;
}

/** Delivers at least once, in order for each key. Nothing is promised about order between keys or topics. */
export interface Transport {
  /** Resolves once the records are handed on for good. Waits while the receiver is behind. */
  publish(records: readonly Outgoing[]): Promise<void>;
  /** Resolves after `signal` aborts and the batch in hand is done. Rejects, undone, if `handle` does. */
  consume(subscription: Subscription, signal: AbortSignal): Promise<void>;
}
