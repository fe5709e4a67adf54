import { type FileHandle, mkdtemp, open, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { digest } from '@coursepulse/events';

/** Items are read back one bucket at a time, so this share of them is in memory at once: 1 in 256. */
const BUCKET_DIGITS = 2;

/** Sets items aside on disk, and gives them back with equal keys together and in their order. */
export class Spill<Item> {
  private file?: FileHandle;
  private size = 0;
  private readonly buckets = new Map<string, { position: number; length: number }[]>();

  constructor(private readonly keyOf: (item: Item) => string) {}

  async add(items: readonly Item[]): Promise<void> {
    if (items.length === 0) return;
    const pieces = [...Map.groupBy(items, (item) => digest(this.keyOf(item)).slice(0, BUCKET_DIGITS))].map(
      ([bucket, group]) => {
        const bytes = Buffer.from(JSON.stringify(group));
        if (!this.buckets.has(bucket)) this.buckets.set(bucket, []);
        this.buckets.get(bucket)!.push({ position: this.size, length: bytes.length });
        this.size += bytes.length;
        return bytes;
      },
    );
    await (this.file ??= await openNameless()).appendFile(Buffer.concat(pieces));
  }

  async *groups(): AsyncGenerator<Item[]> {
    for (const pieces of this.buckets.values()) {
      const reads = pieces.map(async ({ position, length }) => {
        const { buffer } = await this.file!.read(Buffer.alloc(length), 0, length, position);
        return JSON.parse(buffer.toString()) as Item[];
      });
      yield* Map.groupBy((await Promise.all(reads)).flat(), this.keyOf).values();
    }
  }

  async close(): Promise<void> {
    await this.file?.close();
  }
}

/** The file is unlinked at once, so that no learner's data stays behind, even if the process is killed. */
export async function openNameless(): Promise<FileHandle> {
  const folder = await mkdtemp(join(tmpdir(), 'coursepulse-'));
  const file = await open(join(folder, 'spill'), 'a+');
  await rm(folder, { recursive: true });
  return file;
}
