import { EMBEDDING_SIZE, loadModel, saveModel, softmax } from '@coursepulse/inference';

const FORMAT = 'topic/1';

/** A further topic is given at this probability, unless the model names another. */
export const DEFAULT_THRESHOLD = 0.25;

/** A linear layer from a sentence embedding to topics. */
export interface Head {
  topics: string[];
  /** The version of the encoder whose embeddings it was fitted to. */
  encoder: string;
  threshold: number;
  weights: Float32Array;
  bias: Float32Array;
}

export function logitsOf(
  { weights, bias }: Pick<Head, 'weights' | 'bias'>,
  embedding: Float32Array,
): Float64Array {
  const logits = Float64Array.from(bias);
  for (let i = 0, at = 0; i < EMBEDDING_SIZE; i++) {
    for (let k = 0; k < logits.length; k++) logits[k]! += weights[at++]! * embedding[i]!;
  }
  return logits;
}

export function applyHead(head: Head, embedding: Float32Array): Float64Array {
  return softmax(logitsOf(head, embedding));
}

export function saveHead({ weights, bias, ...details }: Head): Buffer {
  return saveModel(FORMAT, details, {
    weights: { dtype: 'F32', shape: [EMBEDDING_SIZE, bias.length], data: weights },
    bias: { dtype: 'F32', shape: [bias.length], data: bias },
  });
}

export function loadHead(file: Buffer): Head & { version: string } {
  const { version, details, tensor } = loadModel<Pick<Head, 'topics' | 'encoder'>>(FORMAT, file);
  const [weights, bias] = [tensor('weights', 'F32').data, tensor('bias', 'F32').data];
  return { version, threshold: DEFAULT_THRESHOLD, ...details, weights, bias };
}
