import type { Attempt } from '@coursepulse/events';
import { COLD_START, type Difficulties, saveDifficulties } from './difficulties.js';
import { type Answer, Elo, skillsOf } from './elo.js';
import { comparePlaces, NO_TIME_YET, placeOf } from './order.js';

export type TrainingAttempt = Answer & Pick<Attempt, 'attempted_at' | 'sequence'>;

const ROUNDS = 12;
/** The precision of a zero-mean prior, which keeps a seldom-seen exercise near its skill's difficulty. */
const SHRINKAGE = 1;
/** Base, skills and exercises move at once and explain the same errors, so each takes part of a step. */
const STEP = { base: 0.25, skills: 0.25, exercises: 0.5 };

/** The sums behind one Newton step for each id. */
class Residuals {
  private readonly sums = new Map<string, { error: number; information: number }>();

  add(id: string, share: number, error: number, information: number): void {
    const sum = this.sums.get(id) ?? { error: 0, information: 0 };
    sum.error += share * error;
    sum.information += share * information;
    this.sums.set(id, sum);
  }

  apply(difficulties: Map<string, number>, step: number): Map<string, number> {
    for (const [id, { error, information }] of this.sums) {
      const difficulty = difficulties.get(id) ?? 0;
      difficulties.set(
        id,
        difficulty + (step * (error - SHRINKAGE * difficulty)) / (information + SHRINKAGE),
      );
    }
    return difficulties;
  }
}

function inOrder(attempts: readonly TrainingAttempt[]): TrainingAttempt[] {
  let latest = NO_TIME_YET;
  const placed = attempts.map((attempt, i) => {
    const place = placeOf(attempt, '', i + 1, latest);
    latest = Math.max(latest, attempt.attempted_at ?? NO_TIME_YET);
    return { attempt, place };
  });
  return placed.sort((a, b) => comparePlaces(a.place, b.place)).map(({ attempt }) => attempt);
}

/** Fits one course's difficulties to its learners' attempts, and returns a model file. */
export function trainDifficulties(learners: readonly (readonly TrainingAttempt[])[]): Buffer {
  const histories = learners.map(inOrder);
  const model: Difficulties = { ...COLD_START, skills: new Map(), exercises: new Map() };

  for (let round = 0; round < ROUNDS; round++) {
    const [base, skills, exercises] = [new Residuals(), new Residuals(), new Residuals()];
    for (const history of histories) {
      const elo = new Elo(model);
      for (const attempt of history) {
        const predicted = elo.step(attempt);
        const error = predicted - attempt.correct;
        const information = predicted * (1 - predicted);
        const tested = skillsOf(attempt);
        base.add('', 1, error, information);
        for (const skill of tested) skills.add(skill, 1 / tested.length, error, information);
        if (attempt.exercise_id) exercises.add(attempt.exercise_id, 1, error, information);
      }
    }
    model.base = base.apply(new Map([['', model.base]]), STEP.base).get('')!;
    skills.apply(model.skills, STEP.skills);
    exercises.apply(model.exercises, STEP.exercises);
  }
  return saveDifficulties(model);
}
