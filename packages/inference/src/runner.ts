import { Tinypool } from 'tinypool';
import { bundledPath, readSettings } from '@coursepulse/core';
import type { View } from './tokenise.js';

/** Small enough that the threads finish together, large enough that texts of equal length meet in a batch. */
const CHARACTERS_PER_TASK = 16_000;

export type Precision = 'int8' | 'fp32';

export interface Network {
  onnx: Uint8Array;
  precision: Precision;
  view: View;
}

/** Runs a network over texts on worker threads, because ONNX Runtime blocks its caller. */
export class Runner {
  private pool?: Tinypool;

  constructor(
    private readonly network: Network,
    private readonly threads: number,
  ) {}

  /** For each text, the network's outputs averaged over its tokens. They are the same whichever texts share the call. */
  async run(texts: readonly string[]): Promise<Float32Array[]> {
    const results = new Array<Float32Array>(texts.length);
    await Promise.all(
      tasksByLength(texts).map(async (task) => {
        const vectors = (await this.start().run(task.map((index) => texts[index]))) as Float32Array[];
        task.forEach((index, i) => (results[index] = vectors[i]!));
      }),
    );
    return results;
  }

  async close(): Promise<void> {
    const { pool } = this;
    this.pool = undefined;
    await pool?.destroy();
  }

  private start(): Tinypool {
    return (this.pool ??= new Tinypool({
      filename: bundledPath('dist', 'inference-thread.js'),
      workerData: { ...this.network, device: readSettings().COURSEPULSE_DEVICE },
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
