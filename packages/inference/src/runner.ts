import type { Tinypool } from 'tinypool';
import { bundledPath, readSettings } from '@coursepulse/core';
import { threadPool } from './thread-pool.js';
import type { View } from './tokenise.js';

/** Small enough that the threads finish together, large enough that texts of equal length meet in a batch. */
const CHARACTERS_PER_TASK: Record<Reader, number> = { onnx: 16_000, student: 64_000 };
/** A call is shared evenly among the threads, unless that would make its tasks more than so many times smaller. */
const SMALLEST_PART = 8;

export type Precision = 'int8' | 'fp32';

export interface Network {
  onnx: Uint8Array;
  precision: Precision;
  view: View;
  /** A smaller network with the same view and precision. */
  student?: Uint8Array;
}

/** Which of a network's two graphs reads. */
export type Reader = 'onnx' | 'student';

export interface Task {
  texts: string[];
  reader: Reader;
}

/** Runs a network over texts on worker threads, because ONNX Runtime blocks its caller. */
export class Runner {
  private pool?: Tinypool;
  private warming?: Promise<unknown>;

  constructor(
    private readonly network: Network,
    private readonly threads: number,
  ) {}

  /** For each text, the network's outputs averaged over its tokens. They are the same whichever texts share the call. */
  async run(texts: readonly string[], reader: Reader = 'onnx'): Promise<Float32Array[]> {
    const results = new Array<Float32Array>(texts.length);
    await Promise.all(
      tasksByLength(texts, CHARACTERS_PER_TASK[reader], this.threads).map(async (task) => {
        const values = await this.perform({ texts: task.map((index) => texts[index]!), reader });
        const width = values.length / task.length;
        task.forEach((index, i) => (results[index] = values.subarray(i * width, (i + 1) * width)));
      }),
    );
    return results;
  }

  /** Starts a thread and loads the graphs, while the caller does something else. A failure shows at the next `run`. */
  warm(): void {
    const readers = (['student', 'onnx'] as const).filter((reader) => this.network[reader]);
    this.warming = (async () => {
      for (const reader of readers) await this.perform({ texts: [], reader });
    })().catch(() => undefined);
  }

  async close(): Promise<void> {
    // Ending a thread while it loads a native library can end the process.
    await this.warming;
    const { pool } = this;
    this.pool = undefined;
    await pool?.destroy();
  }

  private perform(task: Task): Promise<Float32Array> {
    return this.start().run(task) as Promise<Float32Array>;
  }

  private start(): Tinypool {
    return (this.pool ??= threadPool(
      bundledPath('dist', 'inference-thread.js'),
      { ...this.network, device: readSettings().COURSEPULSE_DEVICE },
      this.threads,
    ));
  }
}

function tasksByLength(texts: readonly string[], most: number, threads: number): number[][] {
  const total = texts.reduce((sum, text) => sum + text.length + 1, 0);
  const size = Math.max(most / SMALLEST_PART, total / (threads * Math.ceil(total / (threads * most))));
  const longestFirst = [...texts.keys()].sort((a, b) => texts[b]!.length - texts[a]!.length);
  const tasks: number[][] = [];
  let characters = Infinity;
  for (const index of longestFirst) {
    if (characters >= size) {
      tasks.push([]);
      characters = 0;
    }
    tasks.at(-1)!.push(index);
    characters += texts[index]!.length + 1;
  }
  return tasks;
}
