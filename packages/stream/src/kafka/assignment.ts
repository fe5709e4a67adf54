import { setTimeout } from 'node:timers/promises';
import { Unavailable } from '@coursepulse/core';
import type { Group, GroupOptions } from './group.js';
import { Inbox, type Slice } from './inbox.js';
import { Progress } from './progress.js';

export type Handle = (slices: Slice[], reassigned: boolean, leaving: AbortSignal) => Promise<void>;

const COMMIT_MS = 200;
const LAG_MS = 2_000;

/** Repeats `work` until `signal` aborts. */
async function every(pause: number, work: () => Promise<void>, signal: AbortSignal): Promise<void> {
  while (!signal.aborted) {
    await work();
    await setTimeout(pause, undefined, { signal }).catch(() => undefined);
  }
}

/**
 * The time from one join to the next. One loop handles batches, while others fetch, commit and send heartbeats. The
 * first error from Kafka ends it, but only once the batch in hand is done and committed, so that in a rebalance no two
 * members work on a partition at once.
 */
export class Assignment {
  private readonly ending = new AbortController();
  private readonly inbox: Inbox;
  private readonly progress: Progress;
  private readonly interval: number;
  /** Requests that may still be open after `run`. They change nothing outside this assignment. */
  stragglers: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly group: Group,
    private readonly options: GroupOptions,
  ) {
    this.inbox = new Inbox(options, this.ending.signal);
    this.progress = new Progress(group, options);
    this.interval = Math.min(1_000, options.sessionTimeout / 4);
  }

  /** Resolves with what ended it, and rejects if `handle` does. */
  async run(handle: Handle, signal: AbortSignal): Promise<unknown> {
    const { group, progress, options, ending, end } = this;
    const finished = new AbortController();
    options.observer?.assigned(() => progress.lags());
    ending.signal.addEventListener('abort', () => options.observer?.assigned(undefined));
    signal.addEventListener('abort', end, { signal: finished.signal });
    if (signal.aborted) end(signal.reason);

    const keepUp = (): Promise<void> =>
      progress
        .commit()
        .catch(end)
        .then(() => this.beat());
    const keeping = every(COMMIT_MS, keepUp, finished.signal);
    this.stragglers = Promise.all([
      ...group.cluster.getNodeIds().map((node) => this.fetch(node).catch(end)),
      options.observer && every(LAG_MS, () => progress.findEnds().catch(end), ending.signal),
    ]);
    try {
      await this.work(handle);
      return ending.signal.reason;
    } finally {
      end(undefined);
      finished.abort();
      await keeping;
      // What is not committed is only done again.
      await progress.commit().catch(() => undefined);
    }
  }

  private readonly end = (reason: unknown): void => this.ending.abort(reason);

  private beat(): Promise<void> {
    return this.group.heartbeat({ interval: this.interval }).catch(this.end);
  }

  private async work(handle: Handle): Promise<void> {
    const { signal: leaving } = this.ending;
    for (let reassigned = true; ;) {
      const slices = await this.inbox.take();
      // A process that was suspended learns here that its partitions have gone. Otherwise this seldom sends anything.
      await this.beat();
      if (leaving.aborted) return;
      if (slices.some(({ messages }) => messages.length > 0)) {
        try {
          await handle(slices, reassigned, leaving);
        } catch (error) {
          if (error instanceof Unavailable && this.ending.signal.aborted) return;
          throw error;
        }
        reassigned = false;
      } else this.options.observer?.idle();
      this.progress.markHandled(slices);
    }
  }

  private async fetch(node: number): Promise<void> {
    const brokers = (): string => this.group.cluster.getNodeIds().join();
    for (const atFirst = brokers(); !this.ending.signal.aborted;) {
      if (brokers() !== atFirst) throw new Unavailable("Kafka's brokers have changed.");
      const found = (await this.group.fetch(node)).filter(
        (batch) => !batch.isEmpty() || batch.isEmptyDueToFiltering(),
      );
      await this.inbox.put(
        found.map((batch) => {
          const { topic, partition, messages } = batch;
          const offset = batch.lastOffset();
          this.group.resolveOffset({ topic, partition, offset });
          return { topic, partition, messages, next: String(BigInt(offset) + 1n) };
        }),
      );
    }
  }
}
