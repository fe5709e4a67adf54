import { rollups } from 'd3-array';
import { Catalogue, NO_DIFFICULTIES, type Question, skillsOf } from '../catalogue.js';
import { Elo } from '../elo.js';
import type { History } from './histories.js';

/** A learner's answers, with their questions looked up in the catalogue that is being fitted. */
export type Resolved = (Question & { correct: number })[];

const ROUNDS = 12;
/** Precisions of zero-mean priors, which keep a seldom-seen exercise near what is usual for its skill. */
const SHRINKAGE = { difficulty: 1, discrimination: 8 };
/** Base, skills and exercises move at once and explain the same errors, so each takes part of a step. */
const STEP = { base: 0.25, skills: 0.25, exercises: 0.5 };

/** The sums behind one Newton step for each thing. */
class Residuals<Thing> {
  private readonly sums = new Map<Thing, { error: number; information: number }>();

  add(thing: Thing, error: number, information: number): void {
    const sum = this.sums.get(thing);
    if (!sum) this.sums.set(thing, { error, information });
    else {
      sum.error += error;
      sum.information += information;
    }
  }

  /** The move from `value` toward the best one. */
  step(thing: Thing, value: number, shrinkage: number): number {
    const { error = 0, information = 0 } = this.sums.get(thing) ?? {};
    return (error - shrinkage * value) / (information + shrinkage);
  }
}

export function commonestFirst(names: string[]): string[] {
  return rollups(
    names,
    (copies) => copies.length,
    (name) => name,
  )
    .sort(([, a], [, b]) => b - a)
    .map(([name]) => name);
}

/** A catalogue of everything in the histories, with no difficulties yet. */
export function catalogueOf(histories: readonly History[]): Catalogue {
  const answers = histories.flatMap((history) => history.answers);
  return new Catalogue({
    base: NO_DIFFICULTIES.base,
    skills: commonestFirst(answers.flatMap(skillsOf)).map((name) => [name, 0]),
    exercises: [...new Set(answers.map(({ exercise_id }) => exercise_id))]
      .filter(Boolean)
      .map((id) => [id, 0, 0, 0]),
  });
}

/** Puts the catalogue back to the cold start's difficulties, and counts who tried each exercise. */
export function clearDifficulties(catalogue: Catalogue, learners: readonly Resolved[]): void {
  catalogue.base = NO_DIFFICULTIES.base;
  for (const skill of catalogue.skills.values()) skill.difficulty = 0;
  for (const exercise of catalogue.exercises.values())
    Object.assign(exercise, { difficulty: 0, discrimination: 0, learners: 0 });
  for (const answers of learners)
    for (const exercise of new Set(answers.map((answer) => answer.exercise)))
      if (exercise) exercise.learners++;
}

/** Fits the catalogue, in place, so that Elo predicts these learners' answers best. */
export function fitDifficulties(catalogue: Catalogue, learners: readonly Resolved[]): void {
  clearDifficulties(catalogue, learners);
  for (let round = 1; round <= ROUNDS; round++) {
    const [difficulties, slopes] = [new Residuals<object>(), new Residuals<object>()];
    for (const answers of learners) {
      const elo = new Elo(catalogue);
      for (const answer of answers) {
        const { skills, exercise, correct } = answer;
        const strength = round === ROUNDS ? elo.strength(answer) : 0;
        const predicted = elo.learn(answer, correct);
        const [error, information] = [predicted - correct, predicted * (1 - predicted)];
        difficulties.add(catalogue, error, information);
        for (const skill of skills)
          difficulties.add(skill, error / skills.length, information / skills.length);
        if (exercise) difficulties.add(exercise, error, information);
        if (exercise && strength) slopes.add(exercise, -strength * error, strength ** 2 * information);
      }
    }
    catalogue.base +=
      STEP.base * difficulties.step(catalogue, catalogue.base - NO_DIFFICULTIES.base, SHRINKAGE.difficulty);
    for (const skill of catalogue.skills.values())
      skill.difficulty += STEP.skills * difficulties.step(skill, skill.difficulty, SHRINKAGE.difficulty);
    for (const exercise of catalogue.exercises.values()) {
      exercise.difficulty +=
        STEP.exercises * difficulties.step(exercise, exercise.difficulty, SHRINKAGE.difficulty);
      exercise.discrimination = slopes.step(exercise, 0, SHRINKAGE.discrimination);
    }
  }
}
