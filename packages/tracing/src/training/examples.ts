import { sum } from 'd3-array';
import type { Catalogue } from '../catalogue.js';
import { Elo, FEATURES } from '../elo.js';
import type { Probe } from '../encoding.js';
import { fallbackOf } from '../model.js';
import type { Resolved } from './difficulties.js';

/** Every attempt as the network will see it, one learner after another, in arrays that pass quickly between processes. */
export interface Examples {
  /** Where each learner's rows start, and then where the last one's end. */
  starts: number[];
  correct: Float32Array;
  features: Float32Array;
  axes: Int32Array;
  /** Where each row's axes start, and then where the last one's end. */
  axisStarts: Int32Array;
  /** 1 where the default network would be asked, and Elo would not answer alone. */
  known: Uint8Array;
}

const FOLDS = 10;

export function probeAt({ axes, axisStarts, features }: Examples, row: number): Probe {
  return {
    axes: axes.subarray(axisStarts[row], axisStarts[row + 1]),
    features: features.subarray(row * FEATURES, (row + 1) * FEATURES),
  };
}

export function eloLogitAt({ features }: Examples, row: number): number {
  return features[row * FEATURES]!;
}

/**
 * Describes each learner's attempts by difficulties that `fit` took from other learners only. A difficulty that had
 * seen the answer would teach the network to trust it more than it should.
 */
export function outOfFold(
  catalogue: Catalogue,
  learners: readonly Resolved[],
  fit: (catalogue: Catalogue, others: readonly Resolved[]) => void,
): Examples {
  const all = learners.flat();
  const starts = [0];
  for (const { length } of learners) starts.push(starts.at(-1)! + length);
  const examples: Examples = {
    starts,
    correct: Float32Array.from(all, ({ correct }) => correct),
    features: new Float32Array(all.length * FEATURES),
    axes: new Int32Array(sum(all, ({ skills }) => skills.length)),
    axisStarts: new Int32Array(all.length + 1),
    known: new Uint8Array(all.length),
  };
  all.forEach(({ skills }, row) => {
    const at = examples.axisStarts[row]!;
    examples.axes.set(
      skills.map(({ axis }) => axis),
      at,
    );
    examples.axisStarts[row + 1] = at + skills.length;
  });

  for (let fold = 0; fold < Math.min(FOLDS, learners.length); fold++) {
    fit(
      catalogue,
      learners.filter((_, i) => i % FOLDS !== fold),
    );
    for (let i = fold; i < learners.length; i += FOLDS) {
      const elo = new Elo(catalogue);
      learners[i]!.forEach((answer, step) => {
        examples.features.set(elo.describe(answer), (starts[i]! + step) * FEATURES);
        examples.known[starts[i]! + step] = Number(!fallbackOf(answer));
        elo.learn(answer, answer.correct);
      });
    }
  }
  return examples;
}
