import { quoted } from '../explain.js';
import { distinctIds, type Tutor, type TutorHeader } from './tutor.js';

/** A first action that was a request for a hint counts as wrong, as it does in DataShop's own error rates. */
const HINT = 'hint';
const UNGRADED = ['unknown', 'study'];

/** The default skill model, or else the first but for the two that DataShop makes up for every data set. */
function skillModel(names: readonly string[]): string | undefined {
  const models = names.filter((name) => /^\s*KC ?\(/i.test(name));
  return (
    models.find((name) => /\(default\)/i.test(name)) ??
    models.find((name) => !/\((?:single-kc|unique-step)\)/i.test(name))
  );
}

/** The student-step export, and the KDD Cup's form of it. */
export function dataShop(header: TutorHeader): Tutor | undefined {
  const isExport =
    ['Anon Student Id', 'Problem Name', 'Step Name'].every((name) => header.has(name)) &&
    header.has('First Attempt', 'Correct First Attempt');
  if (!isExport) return undefined;
  const model = skillModel(header.names);
  const learner = header.field('learner_id', 'Anon Student Id');
  const skills = header.field('skills', ...(model ? [model] : []));
  const outcome = header.field('correct', 'Correct First Attempt', 'First Attempt');
  const time = header.field('attempted_at', 'First Transaction Time', 'Step Start Time', 'Step End Time');
  const [row, ownId] = [header.field('sequence', 'Row'), header.field('attempt_id')];
  const exercise = header.isChosen('exercise_id')
    ? [header.field('exercise_id')]
    : [header.cell('Problem Name'), header.cell('Step Name')];
  const [unit, view] = [header.cell('Problem Hierarchy'), header.cell('Problem View')];
  const distinct = distinctIds();

  const skillSource = header.isChosen('skills') ? 'the chosen column' : model ? quoted(model) : 'no column';
  return {
    description:
      'a DataShop student-step export: learner_id from "Anon Student Id", exercise_id from "Problem Name" and ' +
      `"Step Name", correct from the first attempt, sequence from "Row", skills from ${skillSource}.`,
    read(cells) {
      const first = outcome(cells)?.toLowerCase();
      if (first && UNGRADED.includes(first)) return [{ skip: 'it is a step with no grade' }];
      const learner_id = learner(cells);
      const exercise_id = exercise.flatMap((part) => part(cells) ?? []).join(' / ');
      // Not the row's number, which changes when the data set is exported again.
      const visit = [unit(cells) ?? [], `view ${Number(view(cells) ?? 1)}`].flat().join(', ');
      const attempted_at = time(cells);
      const values = {
        attempt_id: ownId(cells) ?? distinct(visit, learner_id, exercise_id),
        learner_id,
        exercise_id,
        skills: skills(cells)?.split('~~'),
        correct: first === HINT ? 0 : first,
        attempted_at: attempted_at === '.' ? undefined : attempted_at,
        sequence: row(cells),
      };
      return [{ values }];
    },
  };
}
