import { rollups } from 'd3-array';
import { Catalogue, NO_DIFFICULTIES, type Question, skillsOf } from '../catalogue.js';
import { Elo } from '../elo.js';
import type { History } from './histories.js';
import { residuals, rowsOf } from './residuals.js';

/** A learner's answers, with their questions looked up in the catalogue that is being fitted. */
export type Resolved = (Question & { correct: number })[];

/** Each round runs Elo over every learner, and then takes Newton steps, which cost far less, from the strengths that it found. */
const [ROUNDS, STEPS_A_ROUND] = [4, 4];
/** Precisions of zero-mean priors, which keep a seldom-seen exercise near what is usual for its skill. */
const SHRINKAGE = { difficulty: 1, discrimination: 8 };
/** Base, skills and exercises move at once and explain the same errors, so each takes part of a step. */
const STEP = { base: 0.25, skills: 0.25, exercises: 0.5 };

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
  const rows = rowsOf(catalogue, learners);
  const strengths = new Float64Array(rows.correct.length);
  const firstExercise = 1 + catalogue.skills.size;
  for (let round = 0; round < ROUNDS; round++) {
    let row = 0;
    for (const answers of learners) {
      const elo = new Elo(catalogue);
      for (const answer of answers) {
        strengths[row++] = elo.strength(answer);
        elo.rate(answer, answer.correct);
      }
    }
    for (let step = 0; step < STEPS_A_ROUND; step++) {
      const { errors, informations } = residuals(rows, strengths);
      rows.things.forEach((thing, i) => {
        const share = i === 0 ? STEP.base : i < firstExercise ? STEP.skills : STEP.exercises;
        const fromPrior = thing.difficulty - (i === 0 ? NO_DIFFICULTIES.base : 0);
        thing.difficulty +=
          (share * (errors[i]! - SHRINKAGE.difficulty * fromPrior)) /
          (informations[i]! + SHRINKAGE.difficulty);
      });
    }
    catalogue.base = rows.things[0]!.difficulty;
  }
  const { errors, informations } = residuals(rows, strengths, strengths);
  [...catalogue.exercises.values()].forEach((exercise, i) => {
    exercise.discrimination =
      -errors[firstExercise + i]! / (informations[firstExercise + i]! + SHRINKAGE.discrimination);
  });
}
