import { type Attempt, digest } from '@coursepulse/events';
import type { Answer } from '../catalogue.js';
import { inOrder } from '../order.js';

export type Dated = Answer & Pick<Attempt, 'attempted_at' | 'sequence'>;

/** One learner's answers in one course, in order. */
export interface History {
  course: string;
  answers: Answer[];
}

/** The most attempts that one model trains on, or that one evaluation reads. */
export const MAX_ATTEMPTS = 1_000_000;

/** Gathers attempts by learner. Past the limit it keeps a sample of whole learners, chosen by a digest of their ids. */
export class Histories {
  /** How many were offered. */
  seen = 0;
  private held = 0;
  /** Learners whose draw is above this are left out. */
  private ceiling = 1;
  private readonly learners = new Map<string, { course: string; draw: number; attempts: Dated[] }>();
  /** One copy of each id. A slice of an input block would keep the whole block in memory. */
  private readonly names = new Map<string, string>();

  constructor(private readonly limit: number = MAX_ATTEMPTS) {}

  add(
    course: string,
    learner: string,
    { exercise_id, skills, correct, attempted_at, sequence }: Dated,
  ): void {
    this.seen++;
    const key = JSON.stringify([course, learner]);
    const history = this.learners.get(key) ?? {
      course: this.shared(course),
      draw: parseInt(digest(key).slice(0, 12), 16) / 2 ** 48,
      attempts: [],
    };
    if (history.draw > this.ceiling || history.attempts.length === this.limit) return;
    history.attempts.push({
      exercise_id: this.shared(exercise_id),
      skills: skills.map((name) => this.shared(name)),
      correct,
      attempted_at,
      sequence,
    });
    this.learners.set(key, history);
    if (++this.held > this.limit) this.thin();
  }

  /** In the order of the digests, which is random and does not depend on the order of the input. */
  all(): History[] {
    return this.byDraw().map(([, { course, attempts }]) => ({ course, answers: inOrder(attempts) }));
  }

  private byDraw(): [string, { course: string; draw: number; attempts: Dated[] }][] {
    return [...this.learners].sort(([, a], [, b]) => a.draw - b.draw);
  }

  private thin(): void {
    const learners = this.byDraw();
    while (this.held > 0.9 * this.limit && learners.length > 1) {
      const [key, { attempts }] = learners.pop()!;
      this.learners.delete(key);
      this.held -= attempts.length;
    }
    this.ceiling = learners.at(-1)![1].draw;
  }

  private shared(name: string): string {
    if (!this.names.has(name)) {
      const copy = Buffer.from(name).toString();
      this.names.set(copy, copy);
    }
    return this.names.get(name)!;
  }
}
