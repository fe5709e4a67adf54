import { readSettings, UserError } from '@coursepulse/core';
import type { Endpoint } from '@coursepulse/curation';
import { type ByDimension, CLASSES, entriesOf, mapDimensions, type Voice } from '@coursepulse/curation/names';
import {
  analyse,
  beliefOf,
  type Fold,
  foldsOf,
  type Guess,
  learnable,
  type Placed,
  runFold,
  type Score,
  scoresOf,
  type Setting,
  SETTINGS,
  zeroShot,
} from '@coursepulse/curation/training';
import { fineTune, presetSettings } from '@coursepulse/fine-tuning/launch';
import { Classifier, Encoder } from '@coursepulse/inference';
import { ENGLISH } from '@coursepulse/text';
import { holdOut } from '@coursepulse/training';
import type { PostEvaluationOptions } from './forum-options.js';
import { note, plural } from './output.js';

export interface SettingResult {
  setting: Setting;
  folds: number;
  rows: number;
  /** Each model's scores on the test posts of all folds together. */
  models: Record<string, ByDimension<Score>>;
}

/** Never the bundled multi-task encoder, which was trained on forum posts. */
async function genericVoices(texts: string[], endpoint?: Endpoint): Promise<(Voice | undefined)[]> {
  if (endpoint) return Promise.all(texts.map((text) => analyse(endpoint, text)));
  const encoder = new Encoder(readSettings().COURSEPULSE_THREADS);
  return zeroShot(encoder, texts).finally(() => encoder.close());
}

async function fineTuned(
  { train, test }: Fold,
  { encoder, epochs }: PostEvaluationOptions,
): Promise<Guess[]> {
  const names = learnable(train).filter((name) => name !== 'urgency_1_7');
  // Small batches, so that one course's posts make enough steps.
  const settings = { ...presetSettings('default', 'bert', train.length), epochs, batchSize: 8 };
  const heldOut = holdOut(
    train.map(({ text }) => ({ text, label: '' })),
    settings.heldOutShare,
  );
  const { directory } = await fineTune({
    name: 'post',
    architecture: 'bert',
    encoder,
    freeze: false,
    settings,
    seed: 1,
    outputs: names.map((name) => ({ name, labels: [...CLASSES[name]] })),
    examples: train.map(({ text, truth }, i) => ({
      text,
      heldOut: heldOut[i],
      labels: Object.fromEntries(entriesOf(mapDimensions(truth, (label, name) => CLASSES[name][label]))),
    })),
    languages: [ENGLISH],
    threshold: 1,
    precision: 'int8',
    provenance: { encoder, data: 'One fold of an evaluation.' },
  });
  const classifier = await Classifier.open(directory, readSettings().COURSEPULSE_THREADS);
  const voices = await classifier.score(test.map(({ text }) => text)).finally(() => classifier.close());
  return test.map(({ truth }, i) => ({ truth, belief: beliefOf(voices[i]!) }));
}

/** Compares the models in each of the paper's settings that the posts allow. */
export async function runSettings(
  train: Placed[],
  test: Placed[],
  options: PostEvaluationOptions,
  endpoint?: Endpoint,
): Promise<SettingResult[]> {
  const plans = SETTINGS.map((setting) => ({
    setting,
    folds: foldsOf(setting, train, test).slice(0, options.folds),
  }));
  const used = [
    ...new Set(plans.flatMap(({ folds }) => folds.flatMap((fold) => [...fold.train, ...fold.test]))),
  ];
  const voices = await genericVoices(
    used.map(({ text }) => text),
    endpoint,
  );
  const failed = voices.filter((voice) => !voice).length;
  if (failed > 0)
    throw new UserError(`The endpoint failed on ${plural(failed, 'post')}, so it cannot be compared.`);
  used.forEach((post, i) => (post.second = voices[i]));

  const results: SettingResult[] = [];
  for (const { setting, folds } of plans) {
    if (folds.length === 0) {
      note(`Left out ${setting}: no course_id or domain has enough other posts to learn from.`);
      continue;
    }
    const guesses = new Map<string, Guess[]>();
    for (const [i, fold] of folds.entries()) {
      note(
        `Fold ${i + 1} of ${folds.length}, ${setting}: learning from ${plural(fold.train.length, 'post')}.`,
      );
      const arms: Map<string, Guess[]> = runFold(fold);
      if (options.fineTune) arms.set('fine-tuned', await fineTuned(fold, options));
      for (const [arm, more] of arms) guesses.set(arm, [...(guesses.get(arm) ?? []), ...more]);
    }
    const models = Object.fromEntries([...guesses].map(([arm, all]) => [arm, scoresOf(all)]));
    results.push({ setting, folds: folds.length, rows: guesses.get('local')!.length, models });
  }
  return results;
}
