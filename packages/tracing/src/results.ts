import { digest, type LabeledAttempt, type LearnerRecommendations } from '@coursepulse/events';
import type { Plan } from './learner.js';
import type { Estimate, Traced } from './model.js';

export interface Results {
  /** Revised results go first: whoever has stored an attempt then has all that it changed. */
  attempts: LabeledAttempt[];
  /** Absent if the model recommends nothing. */
  recommendations?: LearnerRecommendations;
}

function attemptsOf({ learner, trace, steps }: Plan, estimates: Estimate[]): LabeledAttempt[] {
  const results = { revised: [] as LabeledAttempt[], answered: [] as LabeledAttempt[] };
  let next = 0;
  for (const { attempt, position, due } of steps) {
    const { id, subject, deleted, version } = attempt.envelope;
    const estimate = deleted ? undefined : estimates[next++];
    if (!due) continue;
    // Field by field: spreading the attempt costs more than tracing it.
    results[due].push({
      envelope: {
        id,
        subject,
        deleted,
        version: { revision: version.revision, generation: learner.generation, trace },
      },
      context: attempt.context,
      attempt_id: attempt.attempt_id,
      learner_id: attempt.learner_id,
      exercise_id: attempt.exercise_id,
      skills: attempt.skills,
      correct: attempt.correct,
      attempted_at: attempt.attempted_at,
      sequence: attempt.sequence,
      position,
      predicted: estimate?.predicted ?? null,
      mastery: estimate?.mastery ?? [],
      tracing_model: learner.model.version,
      fallback: estimate?.fallback ?? '',
    });
  }
  return results.revised.concat(results.answered);
}

function recommendationsOf(
  { learner, trace, steps, modelChanged }: Plan,
  { estimates, knowledge }: Traced,
): LearnerRecommendations | undefined {
  const { model, generation, state } = learner;
  // A list that an earlier model made is withdrawn.
  if (!model.recommender && !modelChanged) return undefined;
  const recommender = estimates.length > 0 ? model.recommender : undefined;
  const {
    envelope: { subject },
    context,
    learner_id,
  } = (steps.findLast(({ position }) => position > 0) ?? steps.at(-1)!).attempt;
  return {
    envelope: {
      id: digest('recommendations', subject, context.course_id),
      subject,
      deleted: !recommender,
      version: { revision: 0, generation, trace },
    },
    context,
    learner_id,
    exercises: recommender?.recommend(context.course_id, state.elo, knowledge) ?? [],
    tracing_model: model.version,
  };
}

/** Carries out plans, one for each learner. Those with the same model share its batches. */
export async function resultsOf(plans: readonly Plan[]): Promise<Results[]> {
  const results: Results[] = [];
  for (const [model, group] of Map.groupBy(plans, ({ learner }) => learner.model)) {
    const traced = await model.trace(
      group.map(({ learner, steps }) => ({
        state: learner.state,
        answers: steps.filter(({ position }) => position > 0).map(({ attempt }) => attempt),
      })),
    );
    group.forEach((plan, i) => {
      results.push({
        attempts: attemptsOf(plan, traced[i]!.estimates),
        recommendations: recommendationsOf(plan, traced[i]!),
      });
    });
  }
  return results;
}
