import { readSettings, UserError } from '@coursepulse/core';
import { activate, relabel } from '@coursepulse/pipeline';
import { inTrainer } from '@coursepulse/tensorflow/launch';
import { isSetUp, setUp } from '@coursepulse/tensorflow/setup';
import type { Preset } from '@coursepulse/tracing/presets';
import {
  type FittedNetwork,
  type History,
  NETWORK_NEEDS,
  type Recipe,
  suitsNetwork,
  type TrainedTracing,
  trainTracing,
} from '@coursepulse/tracing/training';
import { type Group, groupsInFile, groupsInStore, type Selection } from '../attempt-histories.js';
import { figure } from '../comparison-report.js';
import type { StoreOptions, TableOptions } from '../options.js';
import { activeNote, courseName, note, plural, print } from '../output.js';
import { absentFolder, locate, withWarehouse } from '../store.js';
import type { TracingOptions } from '../tracing-options.js';

type Options = StoreOptions & TableOptions & Selection & TracingOptions;

/** Sets TensorFlow up on first use. Where that cannot be done, the default preset still gives the Elo model. */
function feasible(preset: Preset): Preset {
  if (preset === 'elo' || isSetUp()) return preset;
  note('TensorFlow is being set up, once. `--preset elo` trains without it.');
  try {
    setUp({});
    return preset;
  } catch (error) {
    if (preset === 'classic' || !(error instanceof UserError)) throw error;
    note(
      `${error.message}\nTraining goes on with Elo alone. For DKT, mend this with \`coursepulse trainer setup\` and train again.`,
    );
    return 'elo';
  }
}

function summary(
  { name, histories }: Group,
  learners: History[],
  { losses, weight }: TrainedTracing,
  preset: Preset,
): string[] {
  const used = learners.reduce((sum, { answers }) => sum + answers.length, 0);
  const sampled = used < histories.seen ? `, sampled from ${histories.seen}` : '';
  const scores = `  Log loss on held-out learners: cold start ${figure(losses.coldStart)}, Elo ${figure(losses.elo)}`;
  const small =
    preset === 'default'
      ? ` DKT needs ${NETWORK_NEEDS.learners} learners and ${NETWORK_NEEDS.attempts} attempts.`
      : '';
  return [
    `${name}: trained on ${plural(used, 'attempt')} by ${plural(learners.length, 'learner')}${sampled}`,
    losses.blend === undefined
      ? `${scores}.${small}`
      : `${scores}, with DKT at a weight of ${weight} ${figure(losses.blend)}.`,
  ];
}

export default async function train(file: string | undefined, options: Options): Promise<void> {
  const location = locate(options);
  const groups = file
    ? await groupsInFile(file, options)
    : await withWarehouse(absentFolder(options) ? 'temporary' : location, 'read', (warehouse) =>
        groupsInStore(warehouse, options),
      );
  // The store is tried now, and is not held during training.
  await withWarehouse(location, 'write', () => Promise.resolve());

  const { epochs, units, seed, similarity, ownShare, band, recommendations: count } = options;
  const learners = groups.map(({ histories }) => histories.all());
  const recipe: Recipe = {
    preset: learners.some(suitsNetwork) ? feasible(options.preset) : options.preset,
    settings: Object.fromEntries(
      Object.entries({ epochs, units, seed }).filter(([, value]) => value !== undefined),
    ),
    policy: { similarity, ownShare, band, count },
  };
  const models: TrainedTracing[] = [];
  for (const [i, group] of groups.entries()) {
    models.push(
      await trainTracing(learners[i]!, recipe, (job) => inTrainer('tracing', job) as Promise<FittedNetwork>),
    );
    await print(summary(group, learners[i]!, models[i]!, recipe.preset));
  }

  await withWarehouse(location, 'write', async (warehouse) => {
    for (const [i, { courses }] of groups.entries())
      await activate(warehouse, 'tracing', models[i]!.directory, courses);
    const trained = new Set(groups.flatMap(({ courses }) => courses.map(courseName)));
    if (!file)
      await relabel(
        { warehouse, settings: readSettings() },
        { kinds: ['attempt'], includes: (course) => trained.has(courseName(course)) },
      );
  });
  note(file ? activeNote() : 'The models are active. The stored attempts have been traced anew.');
}
