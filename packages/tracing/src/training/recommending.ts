import { kmeans } from 'ml-kmeans';
import { round } from '@coursepulse/inference';
import { skillsOf } from '../catalogue.js';
import type { TracingModel } from '../model.js';
import type { Prototype } from '../neighbours.js';
import type { Recommending } from '../recommender.js';
import { commonestFirst } from './difficulties.js';
import type { History } from './histories.js';

const [MAX_PROTOTYPES, MAX_CLUSTERED, LEARNERS_A_PROTOTYPE] = [48, 2_000, 3];
/** The difficulty of an exercise that fewer have tried is a guess. */
const MIN_LEARNERS = 3;

/** Clusters the training learners' final knowledge by k-means. The model keeps no learner's id or answers. */
export async function prototypesOf(model: TracingModel, histories: readonly History[]): Promise<Prototype[]> {
  const vectors: number[][] = [];
  for (const { answers } of histories.slice(0, MAX_CLUSTERED)) {
    const [traced] = await model.trace([{ state: model.start(), answers }]);
    vectors.push(Array.from(traced!.knowledge, round));
  }
  const distinct = new Set(vectors.map((vector) => vector.join())).size;
  const count = Math.min(MAX_PROTOTYPES, Math.ceil(distinct / LEARNERS_A_PROTOTYPE));
  const { clusters, centroids } = kmeans(vectors, count, { seed: 1, maxIterations: 20 });
  return [...Map.groupBy(clusters, (cluster) => cluster)].map(([cluster, members]) => ({
    learners: members.length,
    knowledge: centroids[cluster]!.map(round),
  }));
}

/** Each course's exercises, with the skills that they were most often tagged with. */
export function offersOf(model: TracingModel, histories: readonly History[]): Recommending['courses'] {
  const needed = Math.min(MIN_LEARNERS, histories.length);
  return [...Map.groupBy(histories, ({ course }) => course)].map(([course, learners]) => {
    const answers = learners.flatMap((history) => history.answers);
    const tried = answers.filter(
      ({ exercise_id }) => (model.catalogue.exercises.get(exercise_id)?.learners ?? 0) >= needed,
    );
    const byExercise = [...Map.groupBy(tried, ({ exercise_id }) => exercise_id)].sort(
      ([, a], [, b]) => b.length - a.length,
    );
    const tags = (copies: typeof answers): string[] =>
      JSON.parse(commonestFirst(copies.map((answer) => JSON.stringify(skillsOf(answer))))[0]!) as string[];
    return [course, byExercise.map(([id, copies]) => [id, ...tags(copies)])];
  });
}
