import type { SparseRow } from '@coursepulse/training';

/** No value is negative. */
export interface Sample extends SparseRow {
  /** What the row was made from. A row that SMOTE made has none. */
  text?: string;
}

export interface Labelled extends Sample {
  /** From 0. Every class occurs in a training set. */
  label: number;
  weight: number;
}

export interface Dimensions {
  features: number;
  classes: number;
}

export interface TrainingSet extends Dimensions {
  samples: readonly Labelled[];
  seed: number;
}

/** All that a classifier has learnt, as arrays that can be saved. */
export type State = Record<string, Float32Array | Int32Array | Uint8Array>;

export interface Predictor {
  /** Each sample's class probabilities, which depend on no other sample. */
  predict(samples: readonly Sample[]): Float64Array[] | Promise<Float64Array[]>;
  close?(): Promise<void>;
}

/** The one shape of every classifier. Its settings are scikit-learn's defaults. */
export interface Algorithm<S extends State = State> {
  fit(set: TrainingSet): S | Promise<S>;
  open(state: S, dimensions: Dimensions): Predictor | Promise<Predictor>;
}

export function rowByRow(probabilities: (sample: Sample) => Float64Array): Predictor {
  return { predict: (samples) => samples.map(probabilities) };
}
