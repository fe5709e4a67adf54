import { max, sum } from 'd3-array';
import { softmax } from '@coursepulse/inference';
import { addProduct, fitLogistic, type SparseRow } from '@coursepulse/training';
import { Features, fitVocabulary, type Terms, type Vocabulary } from './features.js';
import { CLASSES, type Dimension, type Truth, type Voice } from './names.js';
import { ratiosOf } from './ratios.js';

/** An earlier label weighs as much as one telling word. More, and a link trusts guesses as it did the truth. */
const LABEL_SCALE = 0.2;
const C = 10;

/** A logistic regression that reads the text, and the dimensions before its own. */
export interface Link {
  dimension: Dimension;
  /** [features, classes], in units of `scale`. */
  weights: Int8Array;
  scale: number;
  bias: number[];
}

export interface TrainedChain {
  vocabulary: Vocabulary;
  links: Link[];
}

function extended({ indices, values }: SparseRow, from: number, shares: Float64Array | number[]): SparseRow {
  const size = indices.length + shares.length;
  const row = { indices: new Int32Array(size), values: new Float32Array(size) };
  row.indices.set(indices);
  row.values.set(values);
  shares.forEach((share, k) => {
    row.indices[indices.length + k] = from + k;
    row.values[indices.length + k] = LABEL_SCALE * share;
  });
  return row;
}

function opened({ weights, scale, bias }: Link): (row: SparseRow) => Float64Array {
  const matrix = new Float32Array(weights).map((weight) => weight * scale);
  return (row) => softmax(addProduct(Float64Array.from(bias), row, matrix));
}

/** A classifier chain (Read et al. 2011). Each link passes on its probabilities, so that a doubt stays a doubt. */
export function openChain({ vocabulary, links }: TrainedChain): (post: Terms) => Voice {
  const features = new Features(vocabulary);
  const predictors = links.map(opened);
  return (post) => {
    const voice: Voice = {};
    let [row, width] = [features.rowOf(post), features.size];
    links.forEach(({ dimension, bias }, i) => {
      row = extended(row, width, (voice[dimension] = predictors[i]!(row)));
      width += bias.length;
    });
    return voice;
  };
}

/** `terms` is the range of features that are terms. */
function fitLink(
  dimension: Dimension,
  known: (SparseRow & { label: number })[],
  features: number,
  terms: [number, number],
): Link {
  const classes = CLASSES[dimension].length;
  const ratios = ratiosOf(known, { features, classes }, terms);
  const scaled = known.map(({ indices, values, label }) => ({
    indices,
    values: values.map((value, j) => value * ratios[indices[j]!]!),
    label,
    weight: 1,
  }));
  // A faint, empty example of each class keeps the bias finite for a class that never occurs.
  for (let label = 0; label < classes; label++)
    scaled.push({ indices: new Int32Array(), values: new Float32Array(), label, weight: 0.1 });

  const fitted = fitLogistic(scaled, { features, classes, c: C });
  const weights = fitted.weights.map((weight, i) => weight * ratios[Math.floor(i / classes)]!);
  const scale = (max(weights, Math.abs) || 1) / 127;
  return {
    dimension,
    scale,
    bias: [...fitted.bias],
    weights: new Int8Array(weights.map((weight) => Math.round(weight / scale))),
  };
}

/** Later links learn from the true earlier labels, or from the chain's guess where a post lacks one. */
export function fitChain(
  examples: readonly { terms: Terms; truth: Truth }[],
  dimensions: readonly Dimension[],
): TrainedChain {
  const vocabulary = fitVocabulary(examples.map(({ terms }) => terms));
  const features = new Features(vocabulary);
  let rows = examples.map(({ terms }) => features.rowOf(terms));
  const links: Link[] = [];
  for (const dimension of dimensions) {
    const width = features.size + sum(links, ({ bias }) => bias.length);
    const labels = examples.map(({ truth }) => truth[dimension]);
    const known = labels.flatMap((label, i) => (label === undefined ? [] : [{ ...rows[i]!, label }]));
    const link = fitLink(dimension, known, width, [features.size - vocabulary.terms.length, features.size]);
    const predict = opened(link);
    links.push(link);
    rows = rows.map((row, i) =>
      extended(
        row,
        width,
        labels[i] === undefined ? predict(row) : link.bias.map((_, k) => Number(k === labels[i])),
      ),
    );
  }
  return { vocabulary, links };
}
