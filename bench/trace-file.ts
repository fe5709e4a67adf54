import { range } from 'd3-array';
import { activeTracingModels } from '@coursepulse/pipeline';
import type { TracingModel } from '@coursepulse/tracing';
import { Warehouse } from '@coursepulse/warehouse';
import { readCsv } from '../scripts/models/dataset.js';

// The counterpart of `peers/tracing.py trace`: the seconds from attempts in memory to predictions, and the predictions.
const [folder = '', file = '', size = ''] = process.argv.slice(2);
const rows = await readCsv(file);
const warehouse = await Warehouse.open({ folder });
const { model } = (await activeTracingModels(warehouse))({ org_id: '', course_id: rows[0]!.course_id! });
await warehouse.close();

const attempts = rows.map(({ learner_id = '', exercise_id = '', skills = '', correct }, at) => ({
  at,
  learner_id,
  exercise_id,
  skills: skills.split('|').filter(Boolean),
  correct: Number(correct),
}));
const states = new Map<string, ReturnType<TracingModel['start']>>();
const predicted = new Float64Array(attempts.length);
await model.trace([{ state: model.start(), answers: attempts.slice(0, 1) }]);

const began = performance.now();
for (const from of range(0, attempts.length, Number(size))) {
  const learners = Array.from(
    Map.groupBy(attempts.slice(from, from + Number(size)), ({ learner_id }) => learner_id),
    ([id, answers]) => {
      if (!states.has(id)) states.set(id, model.start());
      return { state: states.get(id)!, answers };
    },
  );
  (await model.trace(learners, false)).forEach(({ estimates }, i) =>
    estimates.forEach((estimate, step) => (predicted[learners[i]!.answers[step]!.at] = estimate.predicted)),
  );
}
console.log(JSON.stringify({ seconds: (performance.now() - began) / 1_000, predicted: [...predicted] }));
