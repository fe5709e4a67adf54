import { UserError } from '@coursepulse/core';
import { argmax, EMBEDDING_SIZE, type Encoder } from '@coursepulse/inference';
import { balancedWeights, compare, fitTemperature, holdOut } from '@coursepulse/training';
import { fitDenseLogistic } from '@coursepulse/training/dense-logistic';
import { DEFAULT_THRESHOLD, type Head, logitsOf, saveHead } from './head.js';

export interface TopicExample {
  text: string;
  topic: string;
}

export interface TrainedHead {
  file: Buffer;
  topics: string[];
  /** Macro-F1 on a fifth of the examples, of a head fitted to the rest. Null with too few examples to tell. */
  heldOutF1: number | null;
}

interface Embedded {
  label: number;
  embedding: Float32Array;
}

const MAX_TOPICS = 200;
const C = 2;

export function taxonomyOf(examples: readonly TopicExample[]): string[] {
  const topics = [...new Set(examples.map(({ topic }) => topic))].sort();
  if (topics.length >= 2 && topics.length <= MAX_TOPICS) return topics;
  throw new UserError(
    `Training needs 2 to ${MAX_TOPICS} different topics; the usable rows have ${topics.length}.`,
  );
}

async function fit(
  examples: Embedded[],
  classes: number,
  temperature = 1,
): Promise<Pick<Head, 'weights' | 'bias'>> {
  const shares = balancedWeights(
    examples.map(({ label }) => String(label)),
    0.5,
  );
  const { weights, bias } = await fitDenseLogistic(
    examples.map(({ label, embedding }, i) => ({ values: embedding, label, weight: shares[i]! })),
    { features: EMBEDDING_SIZE, classes, c: C },
  );
  const cooled = (values: Float64Array): Float32Array =>
    new Float32Array(values.map((value) => value / temperature));
  return { weights: cooled(weights), bias: cooled(bias) };
}

/**
 * Fits a head to any taxonomy. A trial head, fitted without a fifth of the examples, gives the score and the
 * calibration. The same examples always give the same file.
 */
export async function trainTopicHead(
  encoder: Encoder,
  examples: readonly TopicExample[],
  threshold = DEFAULT_THRESHOLD,
): Promise<TrainedHead> {
  const topics = taxonomyOf(examples);
  const embeddings = await encoder.embed(examples.map(({ text }) => text));
  const all = examples.map(({ topic }, i) => ({ label: topics.indexOf(topic), embedding: embeddings[i]! }));
  const heldOut = holdOut(
    examples.map(({ text, topic }) => ({ text, label: topic })),
    0.2,
  );

  let heldOutF1: number | null = null;
  let temperature = 1;
  if (heldOut.includes(true)) {
    const trial = await fit(
      all.filter((_, i) => !heldOut[i]),
      topics.length,
    );
    const rows = all
      .filter((_, i) => heldOut[i])
      .map(({ label, embedding }) => ({ label, logits: logitsOf(trial, embedding) }));
    heldOutF1 = compare(
      rows.map(({ label }) => topics[label]!),
      rows.map(({ logits }) => topics[argmax(logits)]!),
    ).macroF1;
    temperature = fitTemperature(rows);
  }
  const head = {
    topics,
    encoder: encoder.version,
    threshold,
    ...(await fit(all, topics.length, temperature)),
  };
  return { file: saveHead(head), topics, heldOutF1 };
}
