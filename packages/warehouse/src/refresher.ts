import { setTimeout as wait } from 'node:timers/promises';
import pLimit from 'p-limit';
import { log } from '@coursepulse/core';
import { expire } from './retention.js';
import { refreshRollups } from './rollups.js';
import type { Warehouse } from './warehouse.js';

const LEAST_PAUSE_MS = 1_000;
/** Refreshing takes at most a tenth of the time. */
const PAUSE_FACTOR = 9;
/** Writes that are closer together than this count as a stream. */
const QUIET_MS = 2_000;
const POLL_MS = 100;
const PATIENCE_MS = 5_000;
const HOUR_MS = 3_600_000;

/** Keeps the rollups close behind a process that goes on writing, and applies the retention. */
export class Refresher {
  private readonly inTurn = pLimit(1);
  private timer?: NodeJS.Timeout;
  /** The last refresh's time at work, and its pauses. */
  private last = { costMs: 0, restMs: 0 };
  private touchedAt = -Infinity;
  private readers = 0;
  private expiryDue = true;
  private readonly hourly = setInterval(() => {
    this.expiryDue = true;
    this.schedule();
  }, HOUR_MS);
  private readonly closing = new AbortController();

  constructor(private readonly warehouse: Warehouse) {
    // An earlier process may have died between a write and its refresh.
    this.schedule();
  }

  /** Notes that the tables have changed. */
  touch(): void {
    this.touchedAt = performance.now();
    this.schedule();
  }

  /** Waits for what is due, if refreshing is quick. On a large store, readers get the rollups as they are. */
  async catchUp(): Promise<void> {
    if (this.last.costMs > PATIENCE_MS) return;
    this.readers++;
    const done = (this.timer ? this.refresh() : this.inTurn(() => undefined)).finally(() => this.readers--);
    await Promise.race([done, wait(PATIENCE_MS, undefined, { ref: false })]);
  }

  async close(): Promise<void> {
    this.closing.abort();
    clearInterval(this.hourly);
    clearTimeout(this.timer);
    await this.inTurn(() => undefined);
  }

  private schedule(): void {
    if (this.closing.signal.aborted) return;
    const pause = Math.max(LEAST_PAUSE_MS, PAUSE_FACTOR * this.last.costMs - this.last.restMs);
    this.timer ??= setTimeout(() => void this.refresh(), pause);
  }

  /** Rollups in one burst would hold up a stream's inserts, so it pauses between them unless a reader is waiting. */
  private async rest(mostMs: number): Promise<number> {
    const began = performance.now();
    const isStreaming = (): boolean => performance.now() - this.touchedAt < QUIET_MS;
    while (
      performance.now() - began < mostMs &&
      isStreaming() &&
      !this.readers &&
      !this.closing.signal.aborted
    )
      await wait(POLL_MS);
    return performance.now() - began;
  }

  private refresh(): Promise<void> {
    return this.inTurn(async () => {
      clearTimeout(this.timer);
      this.timer = undefined;
      const began = performance.now();
      let restMs = 0;
      const costMs = (): number => performance.now() - began - restMs;
      const mayGoOn = async (): Promise<boolean> => {
        const rested = await this.rest(PAUSE_FACTOR * costMs() - restMs);
        restMs += rested;
        return !this.closing.signal.aborted;
      };
      try {
        if ((await refreshRollups(this.warehouse, mayGoOn)) > 0) this.last = { costMs: costMs(), restMs };
        if (this.expiryDue) await expire(this.warehouse);
        this.expiryDue = false;
      } catch (error) {
        // ClickHouse's own message may quote a row.
        log.warn(
          { cause: ((error as Error).cause as { type?: string } | undefined)?.type },
          'The rollups or the retention could not be brought up to date. Trying again.',
        );
        this.last = { costMs: Math.max(costMs(), LEAST_PAUSE_MS), restMs: 0 };
        this.schedule();
      }
    });
  }
}
