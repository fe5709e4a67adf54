import { max, sum } from 'd3-array';
import { softmax } from '@coursepulse/inference';
import { addProduct, fitLogistic, type SparseRow } from '@coursepulse/training';
import { Features, fitVocabulary, type Terms, type Vocabulary } from './features.js';
import { CLASSES, type Dimension, type Truth, type Voice } from './names.js';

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

function extended({ indices, values }: SparseRow, from: number, shares: Float64Array): SparseRow {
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
    const classes = CLASSES[dimension].length;
    const width = features.size + sum(links, ({ bias }) => bias.length);
    const labels = examples.map(({ truth }) => truth[dimension]);
    const known = labels.flatMap((label, i) =>
      label === undefined ? [] : [{ indices: rows[i]!.indices, values: rows[i]!.values, label, weight: 1 }],
    );
    // A faint, empty example of each class keeps the bias finite for a class that never occurs.
    const [indices, values] = [new Int32Array(), new Float32Array()];
    const anchors = Array.from({ length: classes }, (_, label) => ({ indices, values, label, weight: 0.1 }));
    const { weights, bias } = fitLogistic([...known, ...anchors], { features: width, classes, c: C });

    const scale = (max(weights, Math.abs) || 1) / 127;
    const link = {
      dimension,
      scale,
      bias: [...bias],
      weights: Int8Array.from(weights, (w) => Math.round(w / scale)),
    };
    const predict = opened(link);
    links.push(link);
    rows = rows.map((row, i) =>
      extended(
        row,
        width,
        labels[i] === undefined ? predict(row) : bias.map((_, k) => Number(k === labels[i])),
      ),
    );
  }
  return { vocabulary, links };
}
