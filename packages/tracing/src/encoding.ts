import { sigmoid } from '@coursepulse/inference';
import type { RecurrentDesign } from '@coursepulse/networks';
import { UNSEEN } from './catalogue.js';
import { FEATURES } from './elo.js';

/** A DKT network's shape. */
export interface Design {
  /** The length of the knowledge vector. */
  axes: number;
  units: number;
  /** The paper's network sees only skills and answers. The default also sees Elo's features, and corrects its logit. */
  classic: boolean;
}

/** A question as the network sees it, at one moment. */
export interface Probe {
  axes: ArrayLike<number>;
  /** From `Elo.describe`. */
  features: ArrayLike<number>;
}

const EMBEDDING = 64;

export function layersOf({ axes, units, classic }: Design): RecurrentDesign {
  if (classic) return { answers: 2 * axes, embedding: 0, features: 0, units, outputs: axes };
  return { answers: 2 * axes, embedding: EMBEDDING, features: FEATURES + 2, units, outputs: axes + FEATURES };
}

/** A batch of the network's inputs, which start as zeros. */
export interface Inputs {
  answers: Float32Array;
  features: Float32Array;
}

/** An answer is one-hot over skill × right or wrong. Partial credit and several skills share that one unit. */
export function writeAnswer(
  design: Design,
  inputs: Inputs,
  row: number,
  { axes, features }: Probe,
  correct: number,
): void {
  for (let i = 0; i < axes.length; i++) {
    if (axes[i] === UNSEEN) continue;
    const at = 2 * (row * design.axes + axes[i]!);
    inputs.answers[at]! += correct / axes.length;
    inputs.answers[at + 1]! += (1 - correct) / axes.length;
  }
  if (design.classic) return;
  const at = row * (FEATURES + 2);
  inputs.features.set(features, at);
  inputs.features[at + FEATURES] = 2 * correct - 1;
  inputs.features[at + FEATURES + 1] = 2 * (correct - sigmoid(features[0]!));
}

/**
 * The network's logit for a question, from its outputs, which start at `at`: the mean of the skills' own outputs, and by
 * default Elo's logit and a gain on each feature.
 */
export function readOut(
  design: Design,
  { axes, features }: Probe,
  outputs: Float32Array,
  at: number,
): number {
  let sum = 0;
  for (let i = 0; i < axes.length; i++) sum += (1 / axes.length) * outputs[at + axes[i]!]!;
  if (design.classic) return sum;
  for (let i = 0; i < FEATURES; i++) sum += features[i]! * outputs[at + design.axes + i]!;
  return features[0]! + sum;
}

/** `readOut` for training: writes each output's weight in the logit, and returns what is added to their sum. */
export function writeQuery(
  design: Design,
  { axes, features }: Probe,
  weights: Float32Array,
  at: number,
): number {
  for (let i = 0; i < axes.length; i++) weights[at + axes[i]!]! += 1 / axes.length;
  if (design.classic) return 0;
  weights.set(features, at + design.axes);
  return features[0]!;
}
