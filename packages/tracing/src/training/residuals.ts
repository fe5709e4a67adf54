import { sigmoid } from '@coursepulse/inference';
import type { Catalogue } from '../catalogue.js';
import type { Resolved } from './difficulties.js';

/** Every answer as a row, in arrays that are quick to pass over. */
interface Rows {
  /** The base, and then every skill and exercise. */
  things: { difficulty: number }[];
  /** The places in `things` of what each row's hardness is made of, and their shares of it. */
  parts: Int32Array;
  shares: Float64Array;
  /** Where each row's parts start, and then where the last one's end. */
  starts: Int32Array;
  correct: Float64Array;
}

export function rowsOf(catalogue: Catalogue, learners: readonly Resolved[]): Rows {
  const things = [
    { difficulty: catalogue.base },
    ...catalogue.skills.values(),
    ...catalogue.exercises.values(),
  ];
  const places = new Map(things.map((thing, place) => [thing, place]));
  const [parts, shares, starts, correct] = [[], [], [0], []] as [number[], number[], number[], number[]];
  const add = (thing: Rows['things'][number], share: number): void =>
    void (parts.push(places.get(thing)!), shares.push(share));
  for (const answers of learners) {
    for (const answer of answers) {
      add(things[0]!, 1);
      for (const skill of answer.skills) add(skill, 1 / answer.skills.length);
      if (answer.exercise) add(answer.exercise, 1);
      starts.push(parts.length);
      correct.push(answer.correct);
    }
  }
  return {
    things,
    parts: new Int32Array(parts),
    shares: new Float64Array(shares),
    starts: new Int32Array(starts),
    correct: new Float64Array(correct),
  };
}

/** For each thing, the sums behind a Newton step on a term that each row multiplies by `factors`, or else by 1. */
export function residuals(
  { things, parts, shares, starts, correct }: Rows,
  strengths: Float64Array,
  factors?: Float64Array,
): Record<'errors' | 'informations', Float64Array> {
  const difficulties = Float64Array.from(things, ({ difficulty }) => difficulty);
  const [errors, informations] = [new Float64Array(things.length), new Float64Array(things.length)];
  for (let row = 0; row < correct.length; row++) {
    let logit = strengths[row]!;
    for (let at = starts[row]!; at < starts[row + 1]!; at++) logit -= shares[at]! * difficulties[parts[at]!]!;
    const predicted = sigmoid(logit);
    const factor = factors ? factors[row]! : 1;
    for (let at = starts[row]!; at < starts[row + 1]!; at++) {
      errors[parts[at]!]! += shares[at]! * factor * (predicted - correct[row]!);
      informations[parts[at]!]! += shares[at]! * factor * factor * predicted * (1 - predicted);
    }
  }
  return { errors, informations };
}
