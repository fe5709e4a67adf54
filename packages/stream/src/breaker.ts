import { setTimeout } from 'node:timers/promises';
import { BadRecord, describeFailure, log, Unavailable, Unfit, UserError } from '@coursepulse/core';
import type { Topic } from '@coursepulse/events';
import type { Delivery, Rejection } from './contract.js';

/** Processes some records and publishes their outputs. */
type Run = (deliveries: Delivery[]) => Promise<Rejection[]>;

/** More poison records than this within the window mean that the worker is at fault, and not the records. */
const MOST_POISON = 10;
const WINDOW_MS = 10 * 60_000;
const PAUSES_MS = [200, 1_000];

/** Outages and wrong settings are no record's doing. */
function mayBeTheRecord(error: unknown): boolean {
  return error instanceof Unfit || !(error instanceof Unavailable || error instanceof UserError);
}

/**
 * Tells a poison record from a broken worker. A batch that fails is halved until a record fails by itself. That record
 * is rejected only if it goes on failing just after another of its topic has worked. Otherwise the breaker trips.
 */
export class Breaker {
  /** For each topic, the latest record that worked. Repeating it shows whether the worker still does. */
  private readonly witnesses = new Map<Topic, Delivery>();
  private poisonTimes: number[] = [];

  /** Call it when partitions may have moved. */
  reset(): void {
    this.witnesses.clear();
  }

  /** Runs the batch, in order, and returns its rejections. Nothing may be committed if it throws. */
  guard(batch: Delivery[], run: Run): Promise<Rejection[]> {
    const split = async (from: number, to: number): Promise<Rejection[]> => {
      const outcome = await this.attempt(batch.slice(from, to), run);
      if (!('error' in outcome)) return outcome;
      if (to - from === 1) return this.judge(batch[from]!, outcome.error, batch.slice(to), run);
      const middle = (from + to) >> 1;
      return (await split(from, middle)).concat(await split(middle, to));
    };
    return split(0, batch.length);
  }

  private async attempt(part: Delivery[], run: Run): Promise<Rejection[] | { error: unknown }> {
    try {
      const rejections = await run(part);
      const rejected = new Set(rejections.map(({ of }) => of));
      for (const each of part) if (!rejected.has(each)) this.witnesses.set(each.topic, each);
      return rejections;
    } catch (error) {
      if (!mayBeTheRecord(error)) throw error;
      return { error };
    }
  }

  private async judge(suspect: Delivery, error: unknown, later: Delivery[], run: Run): Promise<Rejection[]> {
    if (error instanceof BadRecord) return [{ of: suspect, reason: error.message }];
    const { topic, position } = suspect;
    const { message, stack } = describeFailure(error);
    log.error({ topic, position, stack }, `A record failed by itself. ${message}`);
    const trip = (why: string): Error =>
      new UserError(`The breaker tripped at ${position}, and its batch is not committed: ${why}. ${message}`);

    for (const pause of PAUSES_MS) {
      await setTimeout(pause);
      const outcome = await this.attempt([suspect], run);
      if (!('error' in outcome)) return outcome;
    }
    if (!(await this.worksOn(topic, later, run))) throw trip(`no other record of ${topic} has worked since`);
    const outcome = await this.attempt([suspect], run);
    if (!('error' in outcome)) return outcome;

    const now = performance.now();
    this.poisonTimes = [...this.poisonTimes.filter((time) => now - time < WINDOW_MS), now];
    if (this.poisonTimes.length > MOST_POISON)
      throw trip(`more than ${MOST_POISON} records have failed in ${WINDOW_MS / 60_000} minutes`);
    return [{ of: suspect, reason: `the worker fails on this record and not on others. ${message}` }];
  }

  /** A worker that has done nothing yet can only try what follows. Those records get their own turn afterwards. */
  private async worksOn(topic: Topic, later: Delivery[], run: Run): Promise<boolean> {
    const known = this.witnesses.get(topic);
    const others = known ? [known] : later.filter((each) => each.topic === topic).slice(0, MOST_POISON);
    for (const other of others) {
      const outcome = await this.attempt([other], run);
      if (!('error' in outcome) && this.witnesses.has(topic)) return true;
    }
    return false;
  }
}
