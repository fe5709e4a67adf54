import { type Design, type Inputs, layersOf, writeAnswer, writeQuery } from '../encoding.js';
import { type Examples, probeAt } from './examples.js';

/** Gradients reach back this many attempts. The state carries on for the learner's whole history. */
const WINDOW = 50;

/** Consecutive rows of one learner. */
export interface Window {
  from: number;
  length: number;
  /** How many of the learner's windows come before it. */
  depth: number;
  /** The state that it starts from, as its predecessor last left it. */
  memory: Float32Array;
  next?: Window;
}

/** Windows side by side, time first, and padded to the longest. */
export interface Batch extends Inputs {
  steps: number;
  memory: Float32Array;
  /** A logit is its offset plus the dot product of its query with the outputs that precede the answer. */
  queries: Float32Array;
  offsets: Float32Array;
  correct: Float32Array;
  /** 0 at padding. */
  present: Float32Array;
}

export function windowsOf({ starts }: Examples, learners: number[], units: number): Window[] {
  return learners.flatMap((learner) => {
    const windows: Window[] = [];
    const end = starts[learner + 1]!;
    for (let from = starts[learner]!; from < end; from += WINDOW) {
      const window = {
        from,
        length: Math.min(WINDOW, end - from),
        depth: windows.length,
        memory: new Float32Array(2 * units),
      };
      if (windows.length > 0) windows.at(-1)!.next = window;
      windows.push(window);
    }
    return windows;
  });
}

export function batchOf(design: Design, examples: Examples, windows: readonly Window[]): Batch {
  const { answers, features, outputs, units } = layersOf(design);
  const steps = Math.max(...windows.map(({ length }) => length));
  const zeros = (width: number): Float32Array => new Float32Array(steps * windows.length * width);
  const batch: Batch = {
    steps,
    answers: zeros(answers),
    features: zeros(features),
    memory: new Float32Array(windows.length * 2 * units),
    queries: zeros(outputs),
    offsets: zeros(1),
    correct: zeros(1),
    present: zeros(1),
  };
  windows.forEach(({ from, length, memory }, lane) => {
    batch.memory.set(memory, lane * 2 * units);
    for (let step = 0; step < length; step++) {
      const [row, probe, correct] = [
        step * windows.length + lane,
        probeAt(examples, from + step),
        examples.correct[from + step]!,
      ];
      writeAnswer(design, batch, row, probe, correct);
      batch.offsets[row] = writeQuery(design, probe, batch.queries, row * outputs);
      batch.correct[row] = correct;
      batch.present[row] = 1;
    }
  });
  return batch;
}
