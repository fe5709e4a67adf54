import type { RecurrentDesign } from '@coursepulse/networks';
import { type FloatSession, openFloatSession } from '@coursepulse/inference/session';
import { type Design, layersOf, type Probe, writeAnswer } from './encoding.js';

/** ONNX Runtime blocks its caller. A call of this many steps takes a few milliseconds. */
const STEPS_AT_ONCE = 1_024;

/** One learner's new answers. */
export interface Sequence {
  /** The LSTM's output and then its cell. It is moved on in place. */
  memory: Float32Array;
  steps: readonly { asked: Probe; correct: number }[];
  /** Is shown the network's outputs, which start at `at`, after each number of steps from none to all. */
  see(done: number, outputs: Float32Array, at: number): void;
}

/** Runs a DKT network, one step an attempt. Results are the same bit for bit, however attempts are batched. */
export class Recurrence {
  private readonly layers: RecurrentDesign;

  private constructor(
    private readonly session: FloatSession,
    private readonly design: Design,
  ) {
    this.layers = layersOf(design);
  }

  static async open(onnx: Uint8Array, design: Design): Promise<Recurrence> {
    return new Recurrence(await openFloatSession(onnx), design);
  }

  /** Learners advance together until the shortest ends, so nothing is padded. */
  async run(sequences: readonly Sequence[]): Promise<void> {
    const longestFirst = sequences.toSorted((a, b) => b.steps.length - a.steps.length);
    for (let first = 0; first < longestFirst.length; first += STEPS_AT_ONCE) {
      let active = longestFirst.slice(first, first + STEPS_AT_ONCE);
      for (let done = 0; active.length > 0; active = active.filter(({ steps }) => steps.length > done)) {
        const count = Math.min(active.at(-1)!.steps.length - done, Math.floor(STEPS_AT_ONCE / active.length));
        await this.advance(active, done, count);
        done += count;
      }
    }
  }

  private async advance(active: readonly Sequence[], done: number, count: number): Promise<void> {
    const { answers, features, units, outputs: width } = this.layers;
    const batch = active.length;
    const inputs = {
      answers: new Float32Array(count * batch * answers),
      features: new Float32Array(count * batch * features),
    };
    const memory = new Float32Array(batch * 2 * units);
    active.forEach((sequence, row) => {
      memory.set(sequence.memory, row * 2 * units);
      for (let step = 0; step < count; step++) {
        const { asked, correct } = sequence.steps[done + step]!;
        writeAnswer(this.design, inputs, step * batch + row, asked, correct);
      }
    });
    const { outputs, next } = await this.session.run({
      answers: { data: inputs.answers, shape: [count, batch, answers] },
      features: { data: inputs.features, shape: [count, batch, features] },
      memory: { data: memory, shape: [1, batch, 2 * units] },
    });
    active.forEach((sequence, row) => {
      sequence.memory.set(next!.subarray(row * 2 * units, (row + 1) * 2 * units));
      for (let step = done > 0 ? 1 : 0; step <= count; step++)
        sequence.see(done + step, outputs!, (step * batch + row) * width);
    });
  }
}
