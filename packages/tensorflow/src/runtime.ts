import { createRequire } from 'node:module';
import { join } from 'node:path';
import util from 'node:util';
import type * as Core from '@tensorflow/tfjs-core';
import { home, PACKAGE, requireSetUp } from './home.js';

interface NativeBackend {
  isUsingGpuDevice: boolean;
  binding: Record<string, number> & { TF_Version: string };
  executeMultipleOutputs(
    name: string,
    attributes: object[],
    inputs: unknown[],
    outputs: number,
  ): Core.Tensor[];
}

requireSetUp();
// The package still calls these two, which Node no longer has.
Object.assign(util, { isArray: Array.isArray, isNullOrUndefined: (value: unknown) => value == null });
const load = createRequire(join(home().root, 'package.json'));

/** Importing this module loads TensorFlow. Only the trainer may do that. */
export const tf = load(PACKAGE) as typeof Core;
export type Tensor = Core.Tensor;

const { Int64Scalar } = load(`${PACKAGE}/dist/int64_tensors`) as {
  Int64Scalar: new (value: number) => object;
};
const backend = tf.backend() as unknown as NativeBackend;
const { binding } = backend;

export const onGpu = backend.isUsingGpuDevice;

export function device(): string {
  return `${onGpu ? 'the GPU' : 'the CPU'}, with TensorFlow ${binding.TF_Version}`;
}

const attribute =
  (kind: string) =>
  (name: string, value: unknown): object => ({ name, type: binding[kind], value });

export const attributes = {
  float32: (name: string): object => attribute('TF_ATTR_TYPE')(name, binding.TF_FLOAT),
  int32: (name: string): object => attribute('TF_ATTR_TYPE')(name, binding.TF_INT32),
  shape: attribute('TF_ATTR_SHAPE'),
  text: attribute('TF_ATTR_STRING'),
  flag: attribute('TF_ATTR_BOOL'),
};

/** Runs one of libtensorflow's fused kernels, which TensorFlow.js does not wrap. A number is an int64 scalar. */
export function kernel(name: string, options: object[], inputs: (Tensor | number)[], outputs = 1): Tensor[] {
  const values = inputs.map((input) => (typeof input === 'number' ? new Int64Scalar(input) : input));
  return backend.executeMultipleOutputs(name, options, values, outputs);
}

export function memoryInUse(): { megabytes: number; tensors: number } {
  return { megabytes: Math.round(process.memoryUsage.rss() / 1e6), tensors: tf.memory().numTensors };
}
