import { sum } from 'd3-array';
import type { Heads } from './encoded.js';
import type { Opinions } from './pool.js';

/** One of the encoder's outputs as a voice. A mixed sentence is half negative and half positive; no and yes are the two sides. */
export function encoderVoice(heads: Heads, output: string): Opinions {
  const { no = 0, yes = 0, negative = no, neutral = 0, positive = yes, mixed = 0 } = heads[output]!;
  return { encoder: Float64Array.of(negative + mixed / 2, neutral, positive + mixed / 2) };
}

/** A review's sentences as voices. Together they are neutral only if each of them is. */
export function sentenceVoices(sentences: readonly Float64Array[]): Opinions {
  const neutral = sentences.reduce((product, probabilities) => product * probabilities[1]!, 1);
  const [negative = 0, positive = 0] = [0, 2].map((k) => sum(sentences, (probabilities) => probabilities[k]));
  const scale = (1 - neutral) / (negative + positive || 1);
  const together = Float64Array.of(negative * scale, neutral, positive * scale);
  return {
    sentences: together,
    first_sentence: sentences[0] ?? together,
    last_sentence: sentences.at(-1) ?? together,
  };
}
