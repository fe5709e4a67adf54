import type { Attempt, SkillMastery } from '@coursepulse/events';
import { round } from '@coursepulse/inference';
import type { Difficulties } from './difficulties.js';

export type Answer = Pick<Attempt, 'exercise_id' | 'skills' | 'correct'>;

interface Rating {
  value: number;
  evidence: number;
}

/** A rating moves by `start / (1 + decay × evidence) + floor` times the surprise. The floor follows learning. */
const ABILITY = { start: 0.3, decay: 0.1, floor: 0.03 };
const SKILL = { start: 0.7, decay: 0.3, floor: 0.15 };

function sigmoid(logit: number): number {
  return 1 / (1 + Math.exp(-logit));
}

function move(rating: Rating, { start, decay, floor }: typeof SKILL, surprise: number): void {
  rating.value += (start / (1 + decay * rating.evidence++) + floor) * surprise;
}

/** An exercise with no skill tags stands for its own skill. */
export function skillsOf({ skills, exercise_id }: Answer): string[] {
  return skills.length > 0 ? skills : [exercise_id];
}

/** One learner's ratings in one course: a general ability, and an offset from it for each skill. */
export class Elo {
  private readonly ability: Rating = { value: 0, evidence: 0 };
  private readonly ratings = new Map<string, Rating>();

  constructor(private readonly difficulties: Difficulties) {}

  /** Predicts the answer, then learns from it. Returns the prediction. Several skills are still one attempt. */
  step(answer: Answer): number {
    const skills = skillsOf(answer);
    let logit = -(this.difficulties.exercises.get(answer.exercise_id) ?? 0);
    for (const skill of skills) logit += this.logit(skill) / skills.length;
    const predicted = sigmoid(logit);

    move(this.ability, ABILITY, answer.correct - predicted);
    for (const skill of skills) {
      // The key is a copy: a slice of an input block would keep the whole block in memory.
      if (!this.ratings.has(skill))
        this.ratings.set(Buffer.from(skill).toString(), { value: 0, evidence: 0 });
      move(this.ratings.get(skill)!, SKILL, answer.correct - predicted);
    }
    return predicted;
  }

  get skillCount(): number {
    return this.ratings.size;
  }

  mastery(skill: string): SkillMastery {
    return {
      skill,
      level: round(sigmoid(this.logit(skill))),
      evidence: this.ratings.get(skill)?.evidence ?? 0,
    };
  }

  private logit(skill: string): number {
    const { base, skills } = this.difficulties;
    return this.ability.value + (this.ratings.get(skill)?.value ?? 0) - base - (skills.get(skill) ?? 0);
  }
}
