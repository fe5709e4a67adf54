import { setTimeout as wait } from 'node:timers/promises';
import pLimit from 'p-limit';
import { log } from '@coursepulse/core';
import { expire } from './retention.js';
import { refreshRollups } from './rollups.js';
import type { Warehouse } from './warehouse.js';

const LEAST_PAUSE_MS = 1_000;
/** Refreshing takes at most a tenth of the time. */
const PAUSE_FACTOR = 9;
const PATIENCE_MS = 5_000;
const HOUR_MS = 3_600_000;

/** Keeps the rollups close behind a process that goes on writing, and applies the retention. */
export class Refresher {
  private readonly inTurn = pLimit(1);
  private timer?: NodeJS.Timeout;
  private lastCostMs = 0;
  private expiryDue = true;
  private readonly hourly = setInterval(() => {
    this.expiryDue = true;
    this.touch();
  }, HOUR_MS);
  private readonly closing = new AbortController();

  constructor(private readonly warehouse: Warehouse) {
    // An earlier process may have died between a write and its refresh.
    this.touch();
  }

  /** Notes that the tables have changed. */
  touch(): void {
    if (!this.closing.signal.aborted)
      this.timer ??= setTimeout(
        () => void this.refresh(),
        Math.max(LEAST_PAUSE_MS, PAUSE_FACTOR * this.lastCostMs),
      );
  }

  /** Waits for what is due, if refreshing is quick. On a large store, readers get the rollups as they are. */
  async catchUp(): Promise<void> {
    if (this.lastCostMs > PATIENCE_MS) return;
    await Promise.race([
      this.timer ? this.refresh() : this.inTurn(() => undefined),
      wait(PATIENCE_MS, undefined, { ref: false }),
    ]);
  }

  async close(): Promise<void> {
    this.closing.abort();
    clearInterval(this.hourly);
    clearTimeout(this.timer);
    await this.inTurn(() => undefined);
  }

  private refresh(): Promise<void> {
    clearTimeout(this.timer);
    this.timer = undefined;
    return this.inTurn(async () => {
      const began = performance.now();
      try {
        if ((await refreshRollups(this.warehouse, this.closing.signal)) > 0)
          this.lastCostMs = performance.now() - began;
        if (this.expiryDue) await expire(this.warehouse);
        this.expiryDue = false;
      } catch (error) {
        // ClickHouse's own message may quote a row.
        log.warn(
          { cause: ((error as Error).cause as { type?: string } | undefined)?.type },
          'The rollups or the retention could not be brought up to date. Trying again.',
        );
        this.lastCostMs = Math.max(performance.now() - began, LEAST_PAUSE_MS);
        this.touch();
      }
    });
  }
}
