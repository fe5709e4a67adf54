import { range, shuffler } from 'd3-array';
import { randomLcg, randomNormal } from 'd3-random';
import { sigmoid } from '@coursepulse/inference';

export interface Simulated {
  learner_id: string;
  course_id: string;
  exercise_id: string;
  skills: string[];
  correct: number;
  attempted_at: number;
}

export interface Population {
  learners: number;
  /** For each learner, in sittings. */
  attempts: number;
  skills?: number;
  /** Another seed gives other learners of the same course. */
  seed?: number;
}

const [SITTING, EXERCISES_A_SKILL] = [10, 20];
/** So many sittings overlap in time, so that a learner's attempts are spread among others'. */
const AT_ONCE = 2_000;
const START = Date.UTC(2026, 0, 5, 9);

/**
 * Synthetic attempts in time order. Every learner has a sitting before any has their next, so all stay active to the
 * end. Within a sitting they learn, and have a good or a bad day.
 */
export function* simulate({ learners, attempts, skills = 100, seed = 1 }: Population): Generator<Simulated> {
  const difficulty = range(skills * EXERCISES_A_SKILL).map(randomNormal.source(randomLcg(0))(0, 0.9));
  const random = randomLcg(seed);
  const normal = randomNormal.source(random)();
  const ability = range(learners).map(() => 0.4 + 0.8 * normal());
  let time = START;
  for (let done = 0; done < attempts; done += SITTING) {
    const order = shuffler(random)(range(learners));
    for (let from = 0; from < learners; from += AT_ONCE) {
      const sittings = order
        .slice(from, from + AT_ONCE)
        .map((learner) => ({ learner, skill: Math.floor(random() * skills), day: normal() }));
      for (let step = 0; step < Math.min(SITTING, attempts - done); step++) {
        for (const { learner, skill, day } of sittings) {
          const exercise = skill * EXERCISES_A_SKILL + Math.floor(random() * EXERCISES_A_SKILL);
          yield {
            learner_id: `learner-${seed}-${learner}`,
            course_id: 'simulated',
            exercise_id: `exercise-${exercise}`,
            skills: [`skill-${skill}`],
            correct: Number(
              random() < sigmoid(ability[learner]! + day + 0.2 * step - 0.9 - difficulty[exercise]!),
            ),
            attempted_at: (time += 1_001),
          };
        }
      }
    }
  }
}

export const HEADER = 'learner_id,course_id,exercise_id,skills,correct,attempted_at\n';

export function csvLine({
  learner_id,
  course_id,
  exercise_id,
  skills,
  correct,
  attempted_at,
}: Simulated): string {
  return `${learner_id},${course_id},${exercise_id},${skills.join('|')},${correct},${new Date(attempted_at).toISOString()}\n`;
}
