import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Tinypool } from 'tinypool';
import { bundledPath } from '@coursepulse/core';
import { modelVersion } from './model-file.js';

/** Small enough that the threads finish together, large enough that texts of equal length meet in a batch. */
const CHARACTERS_PER_TASK = 8_000;

/** The frozen MiniLM sentence encoder. It runs on worker threads, because ONNX Runtime blocks its caller. */
export class Encoder {
  readonly version: string;
  private readonly folder = bundledPath('models', 'encoder');
  private pool?: Tinypool;

  constructor(private readonly threads: number) {
    this.version = modelVersion('minilm', readFileSync(join(this.folder, 'model.onnx')));
  }

  /** An embedding for each text, in order. It is the same whichever texts share the call. */
  async embed(texts: readonly string[]): Promise<Float32Array[]> {
    const embeddings = new Array<Float32Array>(texts.length);
    await Promise.all(
      tasksByLength(texts).map(async (task) => {
        const vectors = (await this.start().run(task.map((index) => texts[index]))) as Float32Array[];
        task.forEach((index, i) => (embeddings[index] = vectors[i]!));
      }),
    );
    return embeddings;
  }

  async close(): Promise<void> {
    await this.pool?.destroy();
  }

  private start(): Tinypool {
    return (this.pool ??= new Tinypool({
      filename: bundledPath('dist', 'encoder-thread.js'),
      workerData: this.folder,
      minThreads: 1,
      maxThreads: this.threads,
      idleTimeout: 600_000,
    }));
  }
}

function tasksByLength(texts: readonly string[]): number[][] {
  const longestFirst = [...texts.keys()].sort((a, b) => texts[b]!.length - texts[a]!.length);
  const tasks: number[][] = [];
  let characters = Infinity;
  for (const index of longestFirst) {
    if (characters >= CHARACTERS_PER_TASK) {
      tasks.push([]);
      characters = 0;
    }
    tasks.at(-1)!.push(index);
    characters += texts[index]!.length + 1;
  }
  return tasks;
}
