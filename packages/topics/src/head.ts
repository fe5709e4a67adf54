import { argmax, EMBEDDING_SIZE, loadModel, round, saveModel, softmax } from '@coursepulse/inference';

const FORMAT = 'topic/1';

/** A linear layer from a sentence embedding to topics. */
export interface Head {
  topics: string[];
  /** The version of the encoder whose embeddings it was fitted to. */
  encoder: string;
  weights: Float32Array;
  bias: Float32Array;
}

export function applyHead(
  { topics, weights, bias }: Head,
  embedding: Float32Array,
): { topic: string; topic_confidence: number } {
  const scores = Float64Array.from(bias);
  for (let i = 0, at = 0; i < EMBEDDING_SIZE; i++) {
    for (let k = 0; k < topics.length; k++) scores[k]! += weights[at++]! * embedding[i]!;
  }
  const best = argmax(softmax(scores));
  return { topic: topics[best]!, topic_confidence: round(scores[best]!) };
}

export function saveHead({ topics, encoder, weights, bias }: Head): Buffer {
  return saveModel(
    FORMAT,
    { topics, encoder },
    {
      weights: { dtype: 'F32', shape: [EMBEDDING_SIZE, topics.length], data: weights },
      bias: { dtype: 'F32', shape: [topics.length], data: bias },
    },
  );
}

export function loadHead(file: Buffer): Head & { version: string } {
  const { version, details, tensor } = loadModel<Pick<Head, 'topics' | 'encoder'>>(FORMAT, file);
  return { version, ...details, weights: tensor('weights', 'F32').data, bias: tensor('bias', 'F32').data };
}
