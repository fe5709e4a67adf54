import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { randomLcg } from 'd3-random';
import { KINDS } from '@coursepulse/events';
import { SAMPLE } from '../../scripts/samples/sample.js';

export const SKILLS = ['algebra', 'geometry', 'fractions', 'ratios'];
/** This course has a DKT model. The other has the cold start. */
export const DKT_COURSE = 'sql-foundations';
const START = Date.UTC(2026, 0, 5, 0, 0, 1);
/** Edits, deletions and repeats choose among this many of the latest records. */
const REMEMBERED = 2_000;

/** Synthetic input of all four kinds, with edits, deletions, repeats, and late and undated attempts. */
export class Input {
  rounds = 0;
  records = 0;
  private readonly recent = Object.fromEntries(KINDS.map((kind) => [kind, []]));
  private readonly random;

  constructor(
    seed,
    private readonly folder,
    private readonly learners = 150,
  ) {
    this.random = randomLcg(seed);
  }

  /** Writes the next files, one of each kind. */
  next({ texts = 12, attempts = 300, badRows = false } = {}) {
    this.rounds++;
    return KINDS.map((kind) => {
      const rows = Array.from({ length: kind === 'attempt' ? attempts : texts }, () =>
        this.row(kind, badRows),
      );
      const path = join(this.folder, `${kind}s-${this.rounds}.jsonl`);
      writeFileSync(path, rows.map((row) => `${JSON.stringify(row)}\n`).join(''));
      return { kind, path };
    });
  }

  private below(count) {
    return Math.floor(this.random() * count);
  }

  private pick(items) {
    return items[this.below(items.length)];
  }

  private row(kind, badRows) {
    const id = ++this.records;
    const fresh = kind === 'attempt' ? this.attempt(id) : this.text(kind, id);
    const recent = this.recent[kind];
    const [old, dice] = [this.pick(recent), this.random()];
    const rate = kind === 'attempt' ? 0.01 : 0.08;
    if (old && dice < rate)
      return { ...old, ...(old.text ? { text: fresh.text } : { correct: this.below(5) / 4 }) };
    if (old && dice < 1.5 * rate) return { ...old, deleted: true };
    if (old && dice < 2 * rate) return old;
    if (dice > 0.997) return badRows ? { ...fresh, revision: 'first' } : fresh;
    if (fresh[`${kind}_id`] && recent.push(fresh) > REMEMBERED) recent.shift();
    return fresh;
  }

  private text(kind, id) {
    const sample = this.pick(SAMPLE[`${kind}s`]);
    const thread = kind === 'post' && { thread_id: `${sample.course_id}-${id >> 2}`, parent_id: '' };
    const created_at = new Date(Date.parse(sample.created_at) + id).toISOString();
    return { ...sample, [`${kind}_id`]: `${kind}-${id}`, created_at, ...thread };
  }

  private attempt(id) {
    const [learner, skill] = [this.below(this.learners), this.below(SKILLS.length)];
    const [undated, unnamed] = [learner % 5 === 0, learner % 5 === 1];
    const late = this.random() < 0.01 ? this.below(Math.min(id, 3_000)) + 0.5 : 0;
    return {
      attempt_id: unnamed ? '' : `attempt-${id}`,
      learner_id: `learner-${learner}`,
      course_id: learner % 4 === 0 ? 'world-history' : DKT_COURSE,
      exercise_id: `e${9 * skill + this.below(9)}`,
      skills: SKILLS[skill],
      correct: Number(this.random() < 0.3 + (0.6 * learner) / this.learners),
      attempted_at: undated ? '' : new Date(START + (id - late) * 7_002).toISOString(),
    };
  }
}
