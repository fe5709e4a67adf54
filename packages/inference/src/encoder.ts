import { bundledPath } from '@coursepulse/core';
import { ModelDirectory } from './model-directory.js';
import { modelVersion } from './model-file.js';
import { EMBEDDING_SIZE } from './numbers.js';
import { Runner } from './runner.js';

export const ENCODER_FORMAT = 'encoder/1';
const HALF = EMBEDDING_SIZE / 2;

/** The frozen MiniLM sentence encoder, to which quick heads are fitted. */
export class Encoder {
  readonly version: string;
  private readonly runner: Runner;

  constructor(threads: number) {
    const directory = ModelDirectory.read(bundledPath('models', 'encoder'));
    directory.manifest(ENCODER_FORMAT);
    this.version = modelVersion('minilm', directory.file('model.onnx'));
    this.runner = new Runner(directory.network('int8'), threads);
  }

  /** An embedding for each text, in order. It is the same whichever texts share the call. */
  async embed(texts: readonly string[]): Promise<Float32Array[]> {
    const embeddings = await this.runner.run(texts);
    for (const embedding of embeddings) {
      for (const half of [embedding.subarray(0, HALF), embedding.subarray(HALF)]) {
        const norm = Math.hypot(...half);
        for (let i = 0; i < HALF; i++) half[i]! /= norm;
      }
    }
    return embeddings;
  }

  close(): Promise<void> {
    return this.runner.close();
  }
}
