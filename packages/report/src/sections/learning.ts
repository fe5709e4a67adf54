import { meters } from '../charts.js';
import { card, percent, table, whole } from '../markup.js';
import type { Section } from '../view.js';

export const mastery: Section = async (view) => {
  if (!view.course) return false;
  const by = (key: string): Promise<{ name: string; share: number }[]> =>
    view.rows(`SELECT ${key} AS name, sum(mean_mastery * learners) / sum(learners) AS share FROM mastery_by_cohort WHERE $scope
               GROUP BY name ORDER BY sum(learners) < 5, share, name LIMIT 8`);
  const [skills, cohorts] = await Promise.all([by('skill'), by('cohort')]);
  const skillBars = skills.map(({ name, share }) => ({
    label: name,
    share,
    figure: view.figure(percent(share), 'practice', `Attempts at ${name}`, { skill: name }),
  }));
  const cohortBars = cohorts.map(({ name, share }) => ({
    label: name || '(no cohort)',
    share,
    figure: view.figure(percent(share), 'attempts', `Attempts of the cohort ${name}`, { cohort: name }),
  }));
  return [
    skills.length > 0 &&
      card('Weakest skills', 'Mean chance of getting a typical exercise right.', meters(skillBars)),
    cohorts.length > 1 &&
      card('Mastery by cohort', 'Over the skills that each has practised, lowest first.', meters(cohortBars)),
  ];
};

export const hardest: Section = async (view) => {
  if (!view.course) return false;
  const exercises = await view.rows<{ exercise_id: string; attempts: number; success: number }>(
    'SELECT * FROM hardest_exercises WHERE $scope AND rank <= 6 ORDER BY rank',
  );
  const rows = exercises.map(({ exercise_id, attempts, success }) => [
    exercise_id,
    ...[whole(attempts), percent(success)].map((value) =>
      view.figure(value, 'attempts', `Attempts at ${exercise_id}`, { exercise_id }),
    ),
  ]);
  return (
    rows.length > 0 &&
    card(
      'Hardest exercises',
      'An exercise with few attempts must fail more to rank high.',
      table(['Exercise', 'Attempts', 'Right'], rows),
    )
  );
};

export const atRisk: Section = async (view) => {
  if (!view.course) return false;
  const learners = await view.rows<{
    learner_id: string;
    attempts: number;
    mastery: number;
    weakest_skill: string;
  }>('SELECT * FROM learners_at_risk WHERE $scope ORDER BY mastery, learner_id LIMIT 6');
  const rows = learners.map(({ learner_id, attempts, mastery, weakest_skill }) => [
    learner_id,
    weakest_skill,
    ...[whole(attempts), percent(mastery)].map((value) =>
      view.figure(value, 'attempts', `Attempts of ${learner_id}`, { learner_id }),
    ),
  ]);
  return (
    rows.length > 0 &&
    card(
      'Learners at risk',
      'Ten or more attempts, and mastery under 50%. The lowest are shown.',
      table(['Learner', 'Weakest skill', 'Attempts', 'Mastery'], rows),
    )
  );
};
