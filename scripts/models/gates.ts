import { least, max, mean, range } from 'd3-array';
import { readSettings } from '@coursepulse/core';
import { argmax, bundledFolder, Classifier, type Gate, leadOf, ModelDirectory, pooledWith, type Scores, STUDENT_FORMAT, type StudentManifest } from '@coursepulse/inference';
import { compare } from '@coursepulse/training';
import type { Dataset } from './dataset.js';
import { multitaskExamples } from './multitask-examples.js';
import { openTeacher } from './student.js';

/**
 * The accuracy that the cascade may be expected to lose, beside pooling both networks on every sentence. Sentiment is
 * held closer, because its errors fall on the rare complaints.
 */
const TOLERANCES: Record<string, number> = { topic: 0.007, sentiment: 0.002 };

/** What both networks say of a calibration sentence, and its label. */
interface Trial {
  student: Float64Array;
  teacher: Float64Array;
  label: number;
}

/**
 * The weights make the labels likeliest. The margin is the least within the tolerance, by the pool's own calibrated
 * probabilities, which are far steadier than a count of errors in so few sentences.
 */
function gateFor(trials: Trial[], tolerance: number): Gate {
  const steps = range(21).map((i) => i / 20);
  const weights = least(
    steps.flatMap((own) => steps.map((other): Gate['weights'] => [own, other])),
    (tried) => -mean(trials, ({ student, teacher, label }) => Math.log(pooledWith(tried, student, teacher)[label]!))!,
  )!;
  const losses = trials.map(({ student, teacher }) => {
    const pooled = pooledWith(weights, student, teacher);
    return { lead: leadOf(student), loss: max(pooled)! - pooled[argmax(student)]! };
  });
  const margin = steps.find((tried) => mean(losses, ({ lead, loss }) => (lead < tried ? 0 : loss))! <= tolerance)!;
  return { margin, weights };
}

function cardLine(name: string, { margin, weights }: Gate, trials: Trial[]): string {
  const f1 = (choose: (trial: Trial) => Float64Array): string =>
    compare(trials.map(({ label }) => `${label}`), trials.map((trial) => `${argmax(choose(trial))}`)).macroF1.toFixed(3);
  const doubtful = ({ student }: Trial): boolean => leadOf(student) < margin;
  const scores = [f1(({ student }) => student), f1(({ teacher }) => teacher), f1((trial) => (doubtful(trial) ? pooledWith(weights, trial.student, trial.teacher) : trial.student))];
  return `| \`${name}\` | ${margin} | ${weights.join(', ')} | ${Math.round(100 * mean(trials, (trial) => Number(doubtful(trial)))!)}% | ${scores.join(' | ')} |`;
}

/** Turns a trained student into the bundled one, with a gate for each output that is chosen on the calibration split. */
export async function gatedStudent(dataset: Dataset, trained: ModelDirectory): Promise<ModelDirectory> {
  const [student, teacher] = [await Classifier.open(trained, readSettings().COURSEPULSE_THREADS), await openTeacher()];
  if (!trained.file('tokenizer.json').equals(ModelDirectory.read(bundledFolder()).file('tokenizer.json'))) throw trained.fault("its vocabulary is not its teacher's");
  const { outputs, design } = student.manifest;
  const examples = (await multitaskExamples(dataset)).filter(({ heldOut, labels }) => heldOut && outputs[0]!.name in labels);
  const scoresBy = (classifier: Classifier): Promise<Scores[]> => classifier.score(examples.map(({ text }) => text)).finally(() => classifier.close());
  const [guesses, answers] = [await scoresBy(student), await scoresBy(teacher)];

  const lines: string[] = [];
  const gated = outputs.map((output) => {
    const { name, labels } = output;
    const trials = examples.map((example, i) => ({ student: guesses[i]![name]!, teacher: answers[i]![name]!, label: labels.indexOf(example.labels[name]!) }));
    const gate = gateFor(trials, TOLERANCES[name]!);
    lines.push(cardLine(name, gate, trials));
    return { ...output, ...gate };
  });
  const manifest: StudentManifest = { format: STUDENT_FORMAT, teacher: teacher.networkVersion, outputs: gated, design };
  const section = `## The cascade

It reads with its teacher's vocabulary. The gates were chosen on the ${examples.length} held-out sentences, which are harder than ordinary ones.
The last three columns are macro-F1 on them.

| output | margin | weights of student and teacher | left to the teacher | student | teacher | cascade |
|---|---|---|---|---|---|---|
${lines.join('\n')}

`;
  return ModelDirectory.of(manifest, { 'model.onnx': trained.file('model.onnx') }, trained.file('README.md').toString().replace('## Training data', `${section}$&`));
}
