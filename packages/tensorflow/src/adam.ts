import type { Weights } from '@coursepulse/networks';
import { type Parameters, valuesOf } from './parameters.js';
import { attributes, kernel, type Tensor, tf } from './runtime.js';

const [BETA_1, BETA_2, EPSILON] = [0.9, 0.999, 1e-8];
const MAX_GRADIENT_NORM = 1;
const T = [attributes.float32('T')];
const DTYPE = [attributes.float32('dtype')];

export const SLOTS = ['weights', 'first-moments', 'second-moments'] as const;
export type Slot = (typeof SLOTS)[number];

let variables = 0;

function variable(initial: Tensor): Tensor {
  const options = [
    ...DTYPE,
    attributes.shape('shape', initial.shape),
    attributes.text('shared_name', `v${variables++}`),
  ];
  const [handle] = kernel('VarHandleOp', options, []);
  kernel('AssignVariableOp', DTYPE, [handle!, initial], 0);
  return tf.keep(handle!);
}

const valueOf = (handle: Tensor): Tensor => kernel('ReadVariableOp', DTYPE, [handle])[0]!;

/** Adam with gradient clipping. It updates in place by one native kernel, where TensorFlow.js's own takes 14. */
export class Adam {
  /** For each weight, a variable for each of `SLOTS`. */
  private readonly handles: Map<string, Tensor[]>;

  constructor(
    private readonly parameters: Parameters,
    readonly names: string[],
  ) {
    const slots = (weight: Tensor): Tensor[] =>
      [weight, tf.zerosLike(weight), tf.zerosLike(weight)].map(variable);
    this.handles = new Map(names.map((name) => [name, tf.tidy(() => slots(parameters.get(name)))]));
  }

  /** Takes step number `step`, counted from 1, on the sum of the `losses`, and returns that sum. */
  minimise(losses: (() => Tensor)[], step: number, rateOf: (name: string) => number): number {
    const { tensors } = this.parameters;
    return tf.tidy(() => {
      const [value, ...grads] = this.differentiate(losses);
      const halfSquares = tf.addN(grads.map((gradient) => kernel('L2Loss', T, [gradient])[0]!));
      const clip = tf.minimum(1, tf.div(MAX_GRADIENT_NORM, tf.sqrt(tf.mul(halfSquares, 2))));
      const powers = [BETA_1 ** step, BETA_2 ** step].map((number) => tf.scalar(number));
      const constants = [BETA_1, BETA_2, EPSILON].map((number) => tf.scalar(number));
      this.names.forEach((name, i) => {
        const handles = this.handles.get(name)!;
        // While a tensor shares the variable's memory, an update would copy it.
        tensors.get(name)!.dispose();
        tf.tidy(() => {
          const inputs = [
            ...handles,
            ...powers,
            tf.scalar(rateOf(name)),
            ...constants,
            tf.mul(grads[i]!, clip),
          ];
          kernel('ResourceApplyAdam', T, inputs, 0);
        });
        tensors.set(name, tf.keep(valueOf(handles[0]!)));
      });
      return value!.dataSync()[0]!;
    });
  }

  /** The total loss, then its gradients. Only one loss's intermediate values are alive at a time. */
  private differentiate(losses: (() => Tensor)[]): Tensor[] {
    const weights = this.names.map((name) => this.parameters.get(name));
    let totals: Tensor[] | undefined;
    for (const loss of losses) {
      const before = totals;
      totals = tf.tidy(() => {
        const { value, grads } = tf.valueAndGrads(loss)(weights);
        return [value, ...grads].map((part, i) => (before ? tf.add(part, before[i]!) : part));
      });
      tf.dispose(before);
    }
    return totals!;
  }

  read(slot: Slot): Weights {
    const weights: Weights = new Map();
    for (const [name, handles] of this.handles) {
      tf.tidy(() => void weights.set(name, valuesOf(valueOf(handles[SLOTS.indexOf(slot)]!))));
    }
    return weights;
  }

  write(slot: Slot, weights: Weights): void {
    for (const [name, { data, shape }] of weights) {
      const handle = this.handles.get(name)![SLOTS.indexOf(slot)]!;
      tf.tidy(() => void kernel('AssignVariableOp', DTYPE, [handle, tf.tensor(data, shape)], 0));
    }
    if (slot === 'weights') this.parameters.write(weights);
  }
}
