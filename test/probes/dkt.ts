// Trains each network briefly, and prints the largest gap between TensorFlow.js's predictions and those that are served.
import { sigmoid } from '@coursepulse/inference';
import { exportRecurrent } from '@coursepulse/networks';
import { simulate } from '../../bench/simulation.js';
import { layersOf } from '../../packages/tracing/src/encoding.js';
import { TracingModel } from '../../packages/tracing/src/model.js';
import { catalogueOf, fitDifficulties } from '../../packages/tracing/src/training/difficulties.js';
import { outOfFold } from '../../packages/tracing/src/training/examples.js';
import { fitNetwork } from '../../packages/tracing/src/training/fit-network.js';
import { SETTINGS } from '../../packages/tracing/src/training/job.js';
import { historiesOf } from '../support/tracing.js';

const attempts = [...simulate({ learners: 30, attempts: 130, skills: 4 })];
const histories = historiesOf(
  attempts.map((each, i) => (i % 7 ? each : { ...each, correct: 0.4, skills: [...each.skills, 'extra'] })),
);
const catalogue = catalogueOf(histories);
const learners = histories.map(({ answers }) =>
  answers.map((answer) => ({ ...catalogue.question(answer), correct: answer.correct })),
);
fitDifficulties(catalogue, learners);
const examples = outOfFold(catalogue, learners, () => undefined);

const gaps = {};
for (const [preset, settings] of Object.entries(SETTINGS)) {
  const design = { axes: catalogue.axes.length, units: 16, classic: preset === 'classic' };
  const job = {
    design,
    examples,
    validationLearners: 3,
    settings: { ...settings, epochs: 3, learningRate: 0.03 },
  };
  const { weights, logits } = await fitNetwork(job, {
    report: () => undefined,
    signal: new AbortController().signal,
  });
  const model = new TracingModel('', catalogue, {
    design,
    weight: 1,
    onnx: exportRecurrent(layersOf(design), weights),
  });
  const served = await model.trace(
    histories.slice(0, 3).map(({ answers }) => ({ state: model.start(), answers })),
  );
  gaps[preset] = Math.max(
    ...served
      .flatMap(({ estimates }) => estimates)
      .map(({ predicted }, i) => Math.abs(predicted - sigmoid(logits[i]))),
  );
}
console.log(JSON.stringify(gaps));
