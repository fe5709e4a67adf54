import { softmax } from './numbers.js';

export const STUDENT_FORMAT = 'student/1';

/** How the student and its teacher share one output. */
export interface Gate {
  /** The student settles a text if its likeliest label leads the next by this much. */
  margin: number;
  /** On any other text their log probabilities are added, with these weights. */
  weights: [student: number, teacher: number];
}

/** A small network that has learnt some of a classifier's outputs, and reads text with that classifier's vocabulary. */
export interface StudentManifest {
  format: typeof STUDENT_FORMAT;
  /** The version of the network that taught it. */
  teacher: string;
  /** In the order of the network's logits, which are divided by `temperature`. */
  outputs: ({ name: string; labels: string[]; temperature: number } & Gate)[];
  /** What the network is made of. Serving does not read it. */
  design: object;
}

/** How far the likeliest label is ahead of the next. */
export function leadOf(probabilities: Float64Array): number {
  let [first, second] = [0, 0];
  for (const probability of probabilities) {
    second = Math.max(second, Math.min(first, probability));
    first = Math.max(first, probability);
  }
  return first - second;
}

export function pooledWith(
  [own, other]: Gate['weights'],
  student: Float64Array,
  teacher: Float64Array,
): Float64Array {
  return softmax(
    student.map(
      (probability, k) => own * Math.log(probability + 1e-9) + other * Math.log(teacher[k]! + 1e-9),
    ),
  );
}

type Scores = Record<string, Float64Array>;

/**
 * Asks the teacher about the texts on which the student is in doubt. Each output has its own gate, so its result is
 * the same whichever others are wanted.
 */
export async function cascade(
  guesses: readonly Scores[],
  gates: readonly ({ name: string } & Gate)[],
  ask: (doubtful: number[]) => Promise<Scores[]>,
): Promise<Scores[]> {
  const results = guesses.map((guess) => {
    const wanted: Scores = {};
    for (const { name } of gates) wanted[name] = guess[name]!;
    return wanted;
  });
  const doubts = results.map((scores) => gates.filter(({ name, margin }) => leadOf(scores[name]!) < margin));
  const doubtful = [...doubts.keys()].filter((i) => doubts[i]!.length > 0);
  const answers = await ask(doubtful);
  doubtful.forEach((i, at) => {
    for (const { name, weights } of doubts[i]!)
      results[i]![name] = pooledWith(weights, results[i]![name]!, answers[at]![name]!);
  });
  return results;
}
