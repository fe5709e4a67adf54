import { groupBy, UserError } from '@coursepulse/core';
import { checkChoices, importRecords, SHAPES } from '@coursepulse/importers';
import { trainDifficulties, type TrainingAttempt } from '@coursepulse/tracing';
import { activateModels } from '@coursepulse/warehouse';
import { LeftOut } from '../left-out.js';
import type { StoreOptions, TableOptions } from '../options.js';
import { note, plural, print } from '../output.js';
import { locate, withWarehouse } from '../store.js';

type Row = TrainingAttempt & { org_id: string; course_id: string; learner_id: string };

async function readAttempts(file: string, options: TableOptions): Promise<Row[]> {
  const { names, batches } = await importRecords('attempt', file, options);
  checkChoices(options, SHAPES.attempt.fields, [names]);
  const attempts: Row[] = [];
  const leftOut = new LeftOut();
  for await (const rows of batches) {
    for (const row of rows) {
      if ('fault' in row) leftOut.add(row.line, row.fault);
      else if (row.record.deleted) leftOut.add(row.line, 'it is a deletion');
      else {
        const {
          org_id = '',
          course_id = '',
          learner_id = '',
          exercise_id = '',
          skills = [],
          correct = 0,
        } = row.record;
        const { attempted_at = null, sequence = null } = row.record;
        attempts.push({
          org_id,
          course_id,
          learner_id,
          exercise_id,
          skills,
          correct,
          attempted_at,
          sequence,
        });
      }
    }
  }
  leftOut.report();
  if (attempts.length === 0) throw new UserError('No row was usable.');
  return attempts;
}

export default async function trainTracing(
  file: string,
  options: StoreOptions & TableOptions,
): Promise<void> {
  const courses = groupBy(await readAttempts(file, options), (row) =>
    JSON.stringify([row.org_id, row.course_id]),
  );
  const models = [...courses.values()].map((attempts) => {
    const { org_id, course_id } = attempts[0]!;
    const learners = [...groupBy(attempts, ({ learner_id }) => learner_id).values()];
    const summary = `${course_id || '(no course)'}: trained on ${plural(attempts.length, 'attempt')} by ${plural(learners.length, 'learner')}`;
    return { model: { org_id, course_id, file: trainDifficulties(learners) }, summary };
  });
  await withWarehouse(locate(options), 'write', (warehouse) =>
    activateModels(
      warehouse,
      'tracing',
      models.map(({ model }) => model),
    ),
  );
  await print(models.map(({ summary }) => summary));
  note(
    'The models are active. Run your attempt files again to trace them anew, and restart any knowledge-tracer worker.',
  );
}
