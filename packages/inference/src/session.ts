import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import ort from 'onnxruntime-node';
import type { Settings } from '@coursepulse/core';

const OPTIONS: ort.InferenceSession.SessionOptions = {
  intraOpNumThreads: 1,
  interOpNumThreads: 1,
  // Higher levels fuse in SkipLayerNormalization, which is slower than the operators that it replaces.
  graphOptimizationLevel: 'basic',
  logSeverityLevel: 3,
};

/** ONNX Runtime looks for its CUDA provider beside its own library. */
function hasCudaProvider(): boolean {
  const root = join(createRequire(import.meta.url).resolve('onnxruntime-node'), '..', '..');
  return existsSync(
    join(root, 'bin/napi-v6', process.platform, process.arch, 'libonnxruntime_providers_cuda.so'),
  );
}

/** Int8 operators exist only for CPUs. An fp32 model runs where `device` says, and for `auto` on CUDA if that works. */
export async function openSession(
  onnx: Uint8Array,
  precision: string,
  device: Settings['COURSEPULSE_DEVICE'],
): Promise<ort.InferenceSession> {
  if (precision === 'fp32' && (device === 'cuda' || (device === 'auto' && hasCudaProvider()))) {
    try {
      if (!hasCudaProvider())
        throw new Error("ONNX Runtime's CUDA provider is not installed. See docs/topics.md");
      return await ort.InferenceSession.create(onnx, { ...OPTIONS, executionProviders: ['cuda', 'cpu'] });
    } catch (error) {
      const { message } = error as Error;
      if (device === 'cuda')
        throw new Error(`COURSEPULSE_DEVICE is cuda, but CUDA cannot be used: ${message}`, { cause: error });
      process.emitWarning(`CUDA cannot be used, so the model runs on the CPU: ${message}`);
    }
  }
  return ort.InferenceSession.create(onnx, OPTIONS);
}

export interface FloatSession {
  run(inputs: Record<string, { data: Float32Array; shape: number[] }>): Promise<Record<string, Float32Array>>;
}

/** A session on the CPU and on the caller's thread, for calls that take only milliseconds. */
export async function openFloatSession(onnx: Uint8Array): Promise<FloatSession> {
  const session = await ort.InferenceSession.create(onnx, OPTIONS);
  return {
    async run(inputs) {
      const feeds = Object.entries(inputs).map(
        ([name, { data, shape }]) => [name, new ort.Tensor('float32', data, shape)] as const,
      );
      const outputs = Object.entries(await session.run(Object.fromEntries(feeds)));
      return Object.fromEntries(outputs.map(([name, { data }]) => [name, data as Float32Array]));
    },
  };
}
