import { KeyTable } from '@coursepulse/core';
import type { Skill } from './catalogue.js';

/** Mastery moves at least this share as far as Elo's estimate does, and in the same direction. */
const LEAST_SHARE = 0.25;

/**
 * Keeps one learner's mastery from falling after a right answer, or rising after a wrong one. A network left to itself
 * does both: it learns, for one, that tutors keep only weak learners on a skill.
 */
export class Steadier {
  /** For each skill, how far its last level stood above Elo's. */
  private readonly leads = new KeyTable(Float64Array, 2);

  get bytes(): number {
    return this.leads.cells.byteLength;
  }

  /** The level to publish for an `estimate`, at an answer that took Elo from `before` to `after`. All are logits. */
  level({ key }: Skill, estimate: number, before: number, after: number): number {
    const isFirst = !this.leads.has(key);
    const at = this.leads.add(key) + 1;
    const bound = before + this.leads.cells[at]! + LEAST_SHARE * (after - before);
    const level = isFirst ? estimate : after > before ? Math.max(estimate, bound) : Math.min(estimate, bound);
    this.leads.cells[at] = level - after;
    return level;
  }
}
