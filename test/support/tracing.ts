import { randomLcg, randomUniform } from 'd3-random';
import { exportRecurrent, RECURRENT_LAYERS } from '@coursepulse/networks';
import { Histories } from '@coursepulse/tracing/training';
import { DEFAULT_POLICY } from '@coursepulse/tracing/presets';
import { layersOf } from '../../packages/tracing/src/encoding.js';
import { saveTracing } from '../../packages/tracing/src/model-format.js';

export function randomWeights(design) {
  const random = randomUniform.source(randomLcg(1))(-0.3, 0.3);
  const { answers, embedding, features, units, outputs } = layersOf(design);
  const layer = (name, shape, biases) =>
    [
      [`${name}.weight`, shape],
      [`${name}.bias`, [biases]],
    ].map(([key, size]) => [
      key,
      { shape: size, data: new Float32Array(size.reduce((a, b) => a * b)).map(random) },
    ]);
  return new Map([
    ...layer(RECURRENT_LAYERS.embedding, [embedding, answers], embedding),
    ...layer(RECURRENT_LAYERS.lstm, [(embedding || answers) + features + units, 4 * units], 4 * units),
    ...layer(RECURRENT_LAYERS.output, [outputs, units], outputs),
  ]);
}

/** A model whose network has random weights, so that tests of serving need no TensorFlow. Each skill has nine exercises. */
export function untrainedDkt(skills = ['algebra', 'a', 'b'], course = 'course') {
  const design = { axes: skills.length, units: 64, classic: false };
  const exercises = skills.flatMap((skill, s) =>
    Array.from({ length: 9 }, (_, i) => [`e${9 * s + i}`, skill, (i - 4) / 2]),
  );
  return saveTracing(
    {
      network: { design, weight: 0.7, onnx: exportRecurrent(layersOf(design), randomWeights(design)) },
      difficulties: {
        base: -0.5,
        skills: skills.map((name, i) => [name, i / 10]),
        exercises: exercises.map(([id, , difficulty]) => [id, difficulty, 0.1, 20]),
      },
      recommending: {
        policy: DEFAULT_POLICY,
        prototypes: [0.4, 0.8].map((level) => ({ learners: 5, knowledge: skills.map(() => level) })),
        courses: [[course, exercises.map(([id, skill]) => [id, skill])]],
      },
    },
    '',
  );
}

export function historiesOf(attempts) {
  const histories = new Histories();
  for (const [learner, own] of Map.groupBy(attempts, ({ learner_id }) => learner_id))
    for (const each of own) histories.add(each.course_id, learner, { sequence: null, ...each });
  return histories.all();
}
