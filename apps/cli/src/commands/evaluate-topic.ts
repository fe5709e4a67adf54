import { UserError } from '@coursepulse/core';
import { calibration, compare } from '@coursepulse/training';
import { calibrationTable, classTable, figure, LabelPairs, showComparison } from '../comparison-report.js';
import { LeftOut } from '../left-out.js';
import type { ModelOptions, ReportOptions, TableOptions } from '../options.js';
import { note } from '../output.js';
import { oneSpelling } from '../spellings.js';
import { readTextRows } from '../text-rows.js';
import { openTopicModel } from '../topic-model.js';

/** A sentence that gets no topic counts as wrong. */
const NO_TOPIC = '(no topic)';

export default async function evaluateTopic(
  file: string,
  options: ModelOptions & TableOptions & ReportOptions,
): Promise<void> {
  const model = await openTopicModel(options);
  const spelt = oneSpelling(model.topics);
  const pairs = new LabelPairs();
  const answers: { confidence: number; correct: boolean }[] = [];
  const leftOut = new LeftOut();
  try {
    for await (const rows of readTextRows(file, { required: ['topic'] }, options)) {
      const labels = await model.classify(rows);
      rows.forEach(({ line, error, columns }, i) => {
        if (error || !columns.topic) {
          leftOut.add(line, error ?? 'topic is missing');
          return;
        }
        const [truth, { topic, topic_confidence: confidence }] = [spelt(columns.topic), labels[i]!];
        pairs.add(truth, topic ?? NO_TOPIC);
        if (confidence !== null) answers.push({ confidence, correct: topic === truth });
      });
    }
  } finally {
    await model.close();
  }
  leftOut.report();
  if (pairs.first.length === 0) throw new UserError('No row was usable.');

  const given = new Set(pairs.first);
  const unknown = [...given].filter((topic) => !model.topics.includes(topic));
  if (unknown.length === given.size) {
    throw new UserError(
      `The file has none of the model's topics (${model.topics.join(', ')}). Train on its taxonomy first, or name a --model.`,
    );
  }
  if (unknown.length > 0)
    note(`The model lacks these topics, so their rows count as wrong: ${unknown.join(', ')}`);

  const result = compare(pairs.first, pairs.second);
  const confidence = calibration(answers);
  const lines = [
    `${model.version} on ${result.rows} sentences`,
    `Accuracy ${figure(result.accuracy)}, macro-F1 ${figure(result.macroF1)}, Cohen's kappa ${figure(result.kappa)}, calibration error ${figure(confidence.error)}`,
    ...classTable(result),
    ...calibrationTable(confidence),
  ];
  const more = { calibration: confidence, topic_model: model.version };
  await showComparison(
    result,
    { lines, more, axes: { rows: 'true topic', columns: 'predicted topic' } },
    options,
  );
}
