import { LRUCache } from 'lru-cache';
import { type Attempt, digest } from '@coursepulse/events';

export type Answer = Pick<Attempt, 'exercise_id' | 'skills' | 'correct'>;

/** Difficulties are in logits. */
export interface Skill {
  name: string;
  key: number;
  difficulty: number;
  /** Its place in the knowledge vector and the network, or `UNSEEN`. */
  axis: number;
}

export interface Exercise {
  key: number;
  /** On top of its skills'. */
  difficulty: number;
  /** How much more than the usual exercise it depends on what a learner knows. */
  discrimination: number;
  /** How many tried it in training. 0 if it is unseen. */
  learners: number;
}

/** What an attempt asks. Without an exercise, it is a typical one of the skills. */
export interface Question {
  skills: Skill[];
  exercise?: Exercise;
}

/** The stored form. Skills are listed with the most practised first. */
export interface Difficulties {
  base: number;
  skills: [name: string, difficulty: number][];
  exercises: [id: string, difficulty: number, discrimination: number, learners: number][];
}

export const UNSEEN = -1;
/** Bounds the cost of a step. The least practised skills of a larger catalogue share the last axis. */
const MAX_AXES = 512;

/** Knows nothing of the course: a new learner gets about two in three right, whatever the exercise. */
export const NO_DIFFICULTIES: Difficulties = { base: -0.6, skills: [], exercises: [] };

/** An exercise with no skill tags stands for its own skill. */
export function skillsOf({ skills, exercise_id }: Answer): string[] {
  return skills.length > 0 ? skills : [exercise_id];
}

const unseenKeys = new LRUCache<string, number>({ max: 100_000 });

/** Keys of 48 bits, above those of known names, which are counted from 1. */
function unseenKey(name: string): number {
  let key = unseenKeys.get(name);
  // The name is copied, because a slice of an input block would keep the whole block in memory.
  if (!key)
    unseenKeys.set(Buffer.from(name).toString(), (key = 2 ** 48 + parseInt(digest(name).slice(0, 12), 16)));
  return key;
}

/** Spreads consecutive numbers over 30 bits, one to one. */
const knownKey = (index: number): number => Math.imul(index + 1, 0x9e3779b1) & 0x3fffffff;

/** How hard skills and exercises are. It is frozen in a model, so one learner never affects another. */
export class Catalogue {
  base: number;
  readonly skills = new Map<string, Skill>();
  readonly exercises = new Map<string, Exercise>();
  /** The skill that each place of the knowledge vector stands for. */
  readonly axes: Skill[];

  constructor({ base, skills, exercises }: Difficulties) {
    this.base = base;
    skills.forEach(([name, difficulty], i) => {
      this.skills.set(name, { name, key: knownKey(i), difficulty, axis: Math.min(i, MAX_AXES - 1) });
    });
    exercises.forEach(([id, difficulty, discrimination, learners], i) => {
      this.exercises.set(id, { key: knownKey(i), difficulty, discrimination, learners });
    });
    this.axes = [...this.skills.values()].slice(0, MAX_AXES - 1);
    if (skills.length >= MAX_AXES) this.axes.push({ name: '', key: -1, difficulty: 0, axis: MAX_AXES - 1 });
  }

  question(answer: Answer): Question {
    const { exercise_id: id } = answer;
    return {
      skills: skillsOf(answer).map(
        (name) => this.skills.get(name) ?? { name, key: unseenKey(name), difficulty: 0, axis: UNSEEN },
      ),
      exercise: id
        ? (this.exercises.get(id) ?? {
            key: unseenKey(id) & 0x3fffffff || 1,
            difficulty: 0,
            discrimination: 0,
            learners: 0,
          })
        : undefined,
    };
  }

  difficulties(): Difficulties {
    const short = (value: number): number => Number(value.toFixed(4));
    return {
      base: short(this.base),
      skills: [...this.skills].map(([name, { difficulty }]) => [name, short(difficulty)]),
      exercises: [...this.exercises].map(([id, { difficulty, discrimination, learners }]) => [
        id,
        short(difficulty),
        short(discrimination),
        learners,
      ]),
    };
  }
}
