import type { State } from '@coursepulse/classifiers';
import {
  ModelDirectory,
  packed,
  readSafetensors,
  type Tensor,
  writeSafetensors,
} from '@coursepulse/inference';
import type { TrainedEnsemble } from './ensemble.js';
import type { FeatureSpec } from './features.js';

const FORMAT = 'sentiment/2';
const FILE = 'members.safetensors';

export interface SentimentModel {
  name: string;
  /** The bundled ensembles name the version of the encoder that they were calibrated to. */
  encoder?: string;
  ensembles: Record<string, TrainedEnsemble>;
}

function tensorOf(data: State[string]): Tensor {
  return {
    dtype: data instanceof Float32Array ? 'F32' : data instanceof Int32Array ? 'I32' : 'U8',
    shape: [data.length],
    data,
  };
}

/** The manifest holds the pools. The tensors are named `ensemble/classifier/array`, and the features are their metadata. `small` compresses them. */
export function saveSentiment(
  { ensembles, ...rest }: SentimentModel,
  card: string,
  small = false,
): ModelDirectory {
  const tensors: Record<string, Tensor> = {};
  const features: Record<string, string> = {};
  const outlines = Object.entries(ensembles).map(([name, { members, ...outline }]) => {
    if (members) features[name] = JSON.stringify(members.features);
    for (const [classifier, state] of Object.entries(members?.states ?? {})) {
      for (const [array, data] of Object.entries(state))
        tensors[`${name}/${classifier}/${array}`] = tensorOf(data);
    }
    return [name, outline] as const;
  });
  const manifest = { format: FORMAT, ...rest, ensembles: Object.fromEntries(outlines) };
  const bytes = writeSafetensors(tensors, features);
  return ModelDirectory.of(manifest, small ? packed(FILE, bytes) : { [FILE]: bytes }, card);
}

export function loadSentiment(directory: ModelDirectory): SentimentModel {
  const model = directory.manifest(FORMAT) as SentimentModel;
  const { metadata, names, tensor } = readSafetensors(directory.file(FILE));
  for (const key of names) {
    const [name = '', classifier = '', array = ''] = key.split('/');
    const members = (model.ensembles[name]!.members ??= {
      // A command seldom needs every ensemble, and parsing takes most of the time that loading does.
      get features() {
        return JSON.parse(metadata[name]!) as FeatureSpec;
      },
      states: {},
    });
    ((members.states as Record<string, State | undefined>)[classifier] ??= {})[array] = tensor(key)
      .data as State[string];
  }
  return model;
}
