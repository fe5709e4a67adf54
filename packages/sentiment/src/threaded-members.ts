import { range } from 'd3-array';
import type { Tinypool } from 'tinypool';
import { bundledPath } from '@coursepulse/core';
import { threadPool } from '@coursepulse/inference';
import { type Members, openMembers, type TrainedMembers } from './members.js';

/** Fewer are not worth a thread, and a forest is fastest on many at once. */
const LEAST_TEXTS = 500;

/** Shares a call among worker threads if it has many texts. The results are the same either way. */
export async function threadedMembers(
  trained: TrainedMembers,
  classes: number,
  threads: number,
): Promise<Members> {
  const here = await openMembers(trained, classes);
  let pool: Tinypool | undefined;
  return {
    async probabilities(texts) {
      const parts = Math.min(threads, Math.floor(texts.length / LEAST_TEXTS));
      if (parts === 0) return here.probabilities(texts);
      pool ??= threadPool(bundledPath('dist', 'members-thread.js'), { trained, classes }, threads);
      const size = Math.ceil(texts.length / parts);
      const width = Object.keys(trained.states).length * classes;
      const all = new Float64Array(texts.length * width);
      await Promise.all(
        range(0, texts.length, size).map(async (from) => {
          const part = texts.slice(from, from + size).map(({ text }) => text);
          all.set((await pool!.run(part)) as Float64Array, from * width);
        }),
      );
      return all;
    },
    async close() {
      await Promise.all([pool?.destroy(), here.close()]);
    },
  };
}
