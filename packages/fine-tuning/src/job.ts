import type { Output, Precision } from '@coursepulse/inference';
import { type Architecture, usesWord2vec } from '@coursepulse/networks';
import type { Schedule } from '@coursepulse/tensorflow';

export interface JobExample {
  text: string;
  /** By output. An output that is left out learns nothing from this text. */
  labels: Record<string, string>;
  /** By output, a probability for each label: a teacher's answer, in place of a label. */
  shares?: Record<string, number[]>;
  /** Kept out of training, to choose the epoch and to calibrate. */
  heldOut?: boolean;
  /** How often an epoch shows it, on average. The default is 1. */
  repeats?: number;
  /** Scales its loss. The default is 1. */
  weight?: number;
}

export interface Settings {
  epochs: number;
  batchSize: number;
  /** The peak rate of pretrained weights. The default is 0.04 over the encoder's width. */
  learningRate?: number;
  headLearningRate: number;
  schedule: Schedule;
  dropout: number;
  /** 0 weighs all examples alike, and 1 all classes. */
  balance: number;
  headSize: number;
  heldOutShare: number;
  spelling: boolean;
  stopWords: boolean;
}

/** Everything that decides what a training run makes. */
export interface Job {
  /** Begins the model's version. */
  name: string;
  architecture: Architecture;
  /** A hub name or a folder. Word2vec models ignore it. */
  encoder: string;
  /** A file of word vectors. Without one they are trained on the examples and the corpus. */
  wordVectors?: string;
  corpus?: string[];
  /** Train the head alone. */
  freeze: boolean;
  settings: Settings;
  seed: number;
  outputs: Output[];
  examples: JobExample[];
  languages: string[];
  threshold: number;
  precision: Precision;
  /** For the card: what the encoder and the examples are. */
  provenance: { encoder: string; data: string };
}

export type Preset = 'default' | 'paper';

/** By default a small file gets more epochs, so that it gets this many steps. */
const [MIN_STEPS, MAX_EPOCHS] = [200, 40];

export function presetSettings(preset: Preset, architecture: Architecture, examples: number): Settings {
  const words = usesWord2vec(architecture);
  const common = { headSize: 256, dropout: words ? 0.5 : 0.1 };
  if (preset === 'paper') {
    const paper = { ...common, balance: 0, heldOutShare: 0.3, spelling: words, stopWords: words };
    return words
      ? {
          ...paper,
          epochs: 20,
          batchSize: 256,
          learningRate: 1e-2,
          headLearningRate: 1e-2,
          schedule: 'decay',
        }
      : {
          ...paper,
          epochs: 5,
          batchSize: 8,
          learningRate: 3e-5,
          headLearningRate: 3e-5,
          schedule: 'constant',
        };
  }
  const batchSize = 32;
  return {
    ...common,
    epochs: Math.min(Math.max(words ? 6 : 4, Math.ceil((MIN_STEPS * batchSize) / examples)), MAX_EPOCHS),
    batchSize,
    learningRate: words ? 2e-3 : undefined,
    headLearningRate: words ? 2e-3 : 1e-3,
    schedule: 'triangle',
    balance: 0.5,
    heldOutShare: 0.1,
    spelling: false,
    stopWords: false,
  };
}
