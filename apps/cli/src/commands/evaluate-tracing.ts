import { activeTracingModels } from '@coursepulse/pipeline';
import { COLD_START } from '@coursepulse/tracing';
import { type Evaluation, evaluateTracing } from '@coursepulse/tracing/evaluation';
import { groupsInFile } from '../attempt-histories.js';
import { calibrationTable, figure, table } from '../comparison-report.js';
import type { StoreOptions, TableOptions } from '../options.js';
import { note, plural, print } from '../output.js';
import { absentFolder, locate, withWarehouse } from '../store.js';

function linesOf(
  name: string,
  { attempts, learners, answers, later_exercises, recommendations }: Evaluation,
): string[] {
  const lines = [
    `${name}: ${plural(attempts, 'attempt')} by ${plural(learners, 'learner')}`,
    ...table([
      ['next answer', 'AUC', 'log loss', 'calibration error'],
      ...answers.map(({ model, auc, log_loss, calibration }) => [
        model,
        ...[auc, log_loss, calibration.error].map(figure),
      ]),
    ]),
    ...calibrationTable(answers[0]!.calibration),
  ];
  if (recommendations.length === 0) return lines;
  return lines.concat(
    table([
      [
        plural(later_exercises, 'later exercise'),
        'AUC',
        'precision',
        'recall',
        'F1',
        'in band',
        'solved in band',
      ],
      ...recommendations.map(({ method, auc, precision, recall, f1, in_band, solved_in_band }) => [
        method,
        ...[auc, precision, recall, f1].map(figure),
        in_band,
        figure(solved_in_band),
      ]),
    ]),
  );
}

export default async function evaluate(
  file: string,
  options: StoreOptions & TableOptions & { train?: string; json?: boolean },
): Promise<void> {
  const groups = await groupsInFile(file, options);
  const references = options.train ? await groupsInFile(options.train, options) : [];
  const models = await withWarehouse(
    absentFolder(options) ? 'temporary' : locate(options),
    'read',
    activeTracingModels,
  );
  for (const [
    i,
    {
      name,
      courses: [course],
      histories,
    },
  ] of groups.entries()) {
    const { model } = models(course!);
    const reference = references.find((group) => group.name === name)?.histories.all();
    if (model === COLD_START) note(`${name} has no trained model, so it has no recommendations to score.`);
    if (!reference)
      note(
        `BKT and UserCF are cross-validated on the learners of ${name}. --train gives them the model's training file.`,
      );
    const evaluation = await evaluateTracing(model, histories.all(), reference);
    await print(
      options.json
        ? [JSON.stringify({ ...course, ...evaluation })]
        : [...(i > 0 ? [''] : []), ...linesOf(name, evaluation)],
    );
  }
}
