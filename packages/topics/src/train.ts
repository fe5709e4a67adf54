import { UserError } from '@coursepulse/core';
import { EMBEDDING_SIZE, type Encoder } from '@coursepulse/inference';
import { balancedWeights, fitLogistic, macroF1 } from '@coursepulse/training';
import { applyHead, type Head, saveHead } from './head.js';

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
  topic: string;
  embedding: Float32Array;
}

const MAX_TOPICS = 200;
const MIN_HELD_OUT = 20;
const C = 2;
const EVERY_INDEX = Int32Array.from({ length: EMBEDDING_SIZE }, (_, i) => i);

function fit(examples: Embedded[], topics: string[], encoder: string): Head {
  const weights = balancedWeights(
    examples.map(({ topic }) => topic),
    0.5,
  );
  const model = fitLogistic(
    examples.map(({ topic, embedding }, i) => ({
      indices: EVERY_INDEX,
      values: embedding,
      label: topics.indexOf(topic),
      weight: weights[i]!,
    })),
    { features: EMBEDDING_SIZE, classes: topics.length, c: C },
  );
  return { topics, encoder, weights: Float32Array.from(model.weights), bias: Float32Array.from(model.bias) };
}

/** Fits a head to any taxonomy. The same examples always give the same file. */
export async function trainTopicHead(
  encoder: Encoder,
  examples: readonly TopicExample[],
): Promise<TrainedHead> {
  const topics = [...new Set(examples.map(({ topic }) => topic))].sort();
  if (topics.length < 2 || topics.length > MAX_TOPICS) {
    throw new UserError(
      `Training needs 2 to ${MAX_TOPICS} different topics; the usable rows have ${topics.length}.`,
    );
  }
  const embeddings = await encoder.embed(examples.map(({ text }) => text));
  const all = examples.map(({ topic }, i) => ({ topic, embedding: embeddings[i]! }));

  // Every fifth example of each topic, so that each topic is on both sides.
  const byTopic = topics.map((name) => all.filter(({ topic }) => topic === name));
  const heldOut = byTopic.flatMap((group) => group.filter((_, i) => i % 5 === 4));
  let heldOutF1: number | null = null;
  if (heldOut.length >= MIN_HELD_OUT) {
    const trial = fit(
      byTopic.flatMap((group) => group.filter((_, i) => i % 5 !== 4)),
      topics,
      encoder.version,
    );
    heldOutF1 = macroF1(
      heldOut.map(({ topic }) => topic),
      heldOut.map(({ embedding }) => applyHead(trial, embedding).topic),
    );
  }
  return { file: saveHead(fit(all, topics, encoder.version)), topics, heldOutF1 };
}
