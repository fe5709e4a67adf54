import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import ort from 'onnxruntime-node';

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

/** An fp32 model runs on CUDA if the provider is installed. The int8 operators exist only for CPUs. */
export async function openSession(onnx: Uint8Array, precision: string): Promise<ort.InferenceSession> {
  if (precision === 'fp32' && hasCudaProvider()) {
    try {
      return await ort.InferenceSession.create(onnx, { ...OPTIONS, executionProviders: ['cuda', 'cpu'] });
    } catch (error) {
      process.emitWarning(`CUDA cannot be used, so the model runs on the CPU: ${(error as Error).message}`);
    }
  }
  return ort.InferenceSession.create(onnx, OPTIONS);
}
