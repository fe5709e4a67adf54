import { readSettings } from '@coursepulse/core';
import {
  argmax,
  type ClassifierManifest,
  type Network,
  Runner,
  softmax,
  splitLogits,
} from '@coursepulse/inference';
import { calibration, compare, fitTemperature, MIN_HELD_OUT } from '@coursepulse/training';
import type { Job } from './job.js';
import type { HeldOut } from './messages.js';

/** Fits each output's temperature to the exported network, run as it will be served, and measures it. */
export async function calibrate(
  job: Job,
  network: Network,
): Promise<{ outputs: ClassifierManifest['outputs']; heldOut: HeldOut[] }> {
  const examples = job.examples.filter(({ heldOut }) => heldOut);
  const runner = new Runner(network, readSettings().COURSEPULSE_THREADS);
  const results = await runner.run(examples.map(({ text }) => text)).finally(() => runner.close());
  const parts = results.map((row) => splitLogits(row, job.outputs));

  const heldOut: HeldOut[] = [];
  const outputs = job.outputs.map(({ name, labels }, output) => {
    const rows = examples
      .map((example, i) => ({ logits: parts[i]![output]!, label: labels.indexOf(example.labels[name]!) }))
      .filter(({ label }) => label >= 0);
    if (rows.length < MIN_HELD_OUT) return { name, labels, temperature: 1 };

    const temperature = fitTemperature(rows);
    const answers = rows.map(({ logits, label }) => {
      const best = argmax(logits);
      const confidence = softmax(new Float64Array(logits).map((logit) => logit / temperature))[best]!;
      return { truth: labels[label]!, predicted: labels[best]!, confidence, correct: best === label };
    });
    const { accuracy, macroF1 } = compare(
      answers.map(({ truth }) => truth),
      answers.map(({ predicted }) => predicted),
    );
    heldOut.push({
      output: name,
      rows: rows.length,
      accuracy,
      macroF1,
      calibrationError: calibration(answers).error,
    });
    return { name, labels, temperature };
  });
  return { outputs, heldOut };
}
