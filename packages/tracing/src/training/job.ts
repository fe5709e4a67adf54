import type { Weights } from '@coursepulse/networks';
import type { Design } from '../encoding.js';
import type { Examples } from './examples.js';
import type { Preset } from './presets.js';

export interface Settings {
  units: number;
  epochs: number;
  /** Training stops after this many epochs without a better validation loss. */
  patience: number;
  learningRate: number;
  schedule: 'triangle' | 'constant';
  dropout: number;
  /** Windows of a learner's attempts in one step. */
  batchSize: number;
  seed: number;
}

export const SETTINGS: Record<Exclude<Preset, 'elo'>, Settings> = {
  default: {
    units: 64,
    epochs: 8,
    patience: 8,
    learningRate: 3e-3,
    schedule: 'triangle',
    dropout: 0.4,
    batchSize: 32,
    seed: 1,
  },
  classic: {
    units: 200,
    epochs: 200,
    patience: 3,
    learningRate: 0.01,
    schedule: 'constant',
    dropout: 0.5,
    batchSize: 32,
    seed: 1,
  },
};

/** What the trainer process is asked for. */
export interface NetworkJob {
  design: Design;
  settings: Settings;
  examples: Examples;
  /** The first so many learners are kept out of training. */
  validationLearners: number;
}

export interface FittedNetwork {
  weights: Weights;
  /** For each attempt of the validation learners. */
  logits: Float32Array;
}
