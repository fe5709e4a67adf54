import { least, mean, range, sum } from 'd3-array';
import { UserError } from '@coursepulse/core';
import { type ModelDirectory, sigmoid } from '@coursepulse/inference';
import { exportRecurrent } from '@coursepulse/networks';
import { logLoss } from '@coursepulse/training';
import { layersOf } from '../encoding.js';
import { blend, type Network } from '../model.js';
import { loadTracing, saveTracing } from '../model-format.js';
import type { Policy } from '../recommender.js';
import { catalogueOf, clearDifficulties, fitDifficulties } from './difficulties.js';
import { eloLogitAt, type Examples, outOfFold } from './examples.js';
import type { History } from './histories.js';
import { type FittedNetwork, type NetworkJob, SETTINGS, type Settings } from './job.js';
import type { Preset } from './presets.js';
import { offersOf, prototypesOf } from './recommending.js';

/** With less, a network has too little to learn from or to be judged by. */
export const NETWORK_NEEDS = { learners: 20, attempts: 1_000 };
const [VALIDATION_SHARE, MIN_VALIDATION_LEARNERS] = [0.1, 5];

export interface Recipe {
  preset: Preset;
  settings?: Partial<Settings>;
  policy: Policy;
}

export interface TrainedTracing {
  directory: ModelDirectory;
  /** Mean log loss on learners that each model had not seen. */
  losses: { coldStart: number; elo: number; blend?: number };
  /** The network's share of the blend. */
  weight: number;
}

export function suitsNetwork(histories: readonly History[]): boolean {
  return (
    histories.length >= NETWORK_NEEDS.learners &&
    sum(histories, ({ answers }) => answers.length) >= NETWORK_NEEDS.attempts
  );
}

function eloLoss(examples: Examples, rows: number = examples.correct.length): number {
  return mean(range(rows), (row) => logLoss(sigmoid(eloLogitAt(examples, row)), examples.correct[row]!))!;
}

/** The weight with the least validation loss. 0 is among those tried, so a poor network does no harm. */
function chooseWeight(
  { examples, design }: NetworkJob,
  logits: Float32Array,
): { weight: number; loss: number } {
  const tried = (design.classic ? [1] : range(21).map((i) => i / 20)).map((weight) => ({
    weight,
    loss: mean(logits, (logit, row) => {
      const asked = design.classic || examples.known[row];
      return logLoss(
        sigmoid(blend(eloLogitAt(examples, row), logit, asked ? weight : 0)),
        examples.correct[row]!,
      );
    })!,
  }));
  return least(tried, ({ loss }) => loss)!;
}

/** Trains one model on histories that are in random order. `fit` trains the network, in the trainer process. */
export async function trainTracing(
  histories: readonly History[],
  { preset, settings, policy }: Recipe,
  fit: (job: NetworkJob) => Promise<FittedNetwork>,
): Promise<TrainedTracing> {
  if (preset === 'classic' && !suitsNetwork(histories)) {
    throw new UserError(
      `The classic preset needs ${NETWORK_NEEDS.learners} learners and ${NETWORK_NEEDS.attempts} attempts in a course.`,
    );
  }
  const catalogue = catalogueOf(histories);
  const learners = histories.map(({ answers }) =>
    answers.map((answer) => ({ ...catalogue.question(answer), correct: answer.correct })),
  );
  // Difficulties are kept only if they predict unseen learners better than the cold start does.
  const [cold, fitted] = [
    outOfFold(catalogue, learners, clearDifficulties),
    outOfFold(catalogue, learners, fitDifficulties),
  ];
  const helps = eloLoss(fitted) < eloLoss(cold);
  const examples = helps ? fitted : cold;
  (helps ? fitDifficulties : clearDifficulties)(catalogue, learners);

  let network: Network | undefined;
  let losses: TrainedTracing['losses'] = { coldStart: eloLoss(cold), elo: eloLoss(examples) };
  if (preset !== 'elo' && suitsNetwork(histories)) {
    const all = { ...SETTINGS[preset], ...settings };
    const design = { axes: catalogue.axes.length, units: all.units, classic: preset === 'classic' };
    const validationLearners = Math.max(
      MIN_VALIDATION_LEARNERS,
      Math.round(VALIDATION_SHARE * learners.length),
    );
    const job = { design, settings: all, examples, validationLearners };
    const { weights, logits } = await fit(job);
    const { weight, loss } = chooseWeight(job, logits);
    if (weight > 0) network = { design, weight, onnx: exportRecurrent(layersOf(design), weights) };
    losses = { coldStart: eloLoss(cold, logits.length), elo: eloLoss(examples, logits.length), blend: loss };
  }

  const difficulties = catalogue.difficulties();
  const draft = loadTracing(
    saveTracing({ difficulties, network, recommending: { policy, prototypes: [], courses: [] } }, ''),
  );
  const recommending = {
    policy,
    prototypes: await prototypesOf(draft, histories),
    courses: offersOf(draft, histories),
  };
  const card = `# Model card: tracing\n\nTrained by coursepulse, with the preset ${preset}, on ${examples.correct.length} attempts by ${learners.length} learners.\n`;
  return {
    directory: saveTracing({ difficulties, network, recommending }, card),
    losses,
    weight: network?.weight ?? 0,
  };
}
