import { randomLcg, randomUniform } from 'd3-random';
import { UserError } from '@coursepulse/core';
import { isHeadWeight, type Weights } from '@coursepulse/networks';
import { type Tensor, tf } from './runtime.js';

/** A network's weights as tensors. Each is made when the network first asks for it. */
export class Parameters {
  readonly tensors = new Map<string, Tensor>();
  private readonly random: () => number;

  /** Takes `pretrained` over, and empties it as it goes. */
  constructor(
    private readonly pretrained: Weights,
    seed: number,
  ) {
    this.random = randomUniform.source(randomLcg(seed))(-1, 1);
  }

  /** A head's weight starts as `initial`, or else at random by Glorot's rule. */
  get(name: string, shape?: number[], initial?: (index: number) => number): Tensor {
    const known = this.tensors.get(name);
    if (known) return known;
    let weight = this.pretrained.get(name);
    if (shape && isHeadWeight(name)) {
      const limit = Math.sqrt(6 / shape.reduce((a, b) => a + b));
      const length = shape.reduce((a, b) => a * b);
      weight ??= {
        shape,
        data: new Float32Array(length).map((_, i) => initial?.(i) ?? limit * this.random()),
      };
    }
    if (!weight || (shape && shape.join() !== weight.shape.join())) {
      throw new UserError(
        `The encoder's weights do not fit its config.json: ${name} is missing or has another shape.`,
      );
    }
    this.pretrained.delete(name);
    const tensor = tf.keep(tf.tensor(weight.data, weight.shape));
    this.tensors.set(name, tensor);
    return tensor;
  }

  /** A copy of the present values. */
  read(names: Iterable<string> = this.tensors.keys()): Weights {
    return new Map([...names].map((name) => [name, valuesOf(this.get(name))]));
  }

  /** Replaces values. */
  write(weights: Weights): void {
    for (const [name, { data, shape }] of weights) {
      this.tensors.get(name)?.dispose();
      this.tensors.set(name, tf.tensor(data, shape));
    }
  }
}

export function valuesOf(tensor: Tensor): { shape: number[]; data: Float32Array } {
  return { shape: tensor.shape, data: tensor.dataSync<'float32'>() };
}
