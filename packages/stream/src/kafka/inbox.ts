import { EventEmitter, once } from 'node:events';
import { type Fetched, sizeOf } from './fetch-response.js';

/** Messages of one partition, in order. There are none if a fetch found only transaction markers. */
export interface Slice {
  topic: string;
  partition: number;
  messages: Fetched[];
  /** The offset to commit once they are handled. */
  next: string;
}

const MAX_BYTES = 16 * 2 ** 20;

/** What has been fetched and not yet handled. Fetching goes on while a batch is in hand, until the next one is ready. */
export class Inbox {
  private readonly slices: Slice[] = [];
  private readonly events = new EventEmitter().setMaxListeners(0);
  private records = 0;
  private bytes = 0;
  private takenAt = -Infinity;

  constructor(
    private readonly limits: { batchSize: number; lingerMs?: number },
    private readonly closed: AbortSignal,
  ) {
    closed.addEventListener('abort', () => this.events.emit('change'));
  }

  /** Adds what a fetch found, even if it is nothing, and resolves when there is room for more. */
  async put(slices: readonly Slice[]): Promise<void> {
    this.slices.push(...slices);
    this.count(slices, 1);
    while (!this.closed.aborted && this.isFull) await once(this.events, 'change');
  }

  /** The oldest messages, from any partitions. With none at hand it waits for one fetch, which may find nothing. */
  async take(): Promise<Slice[]> {
    if (this.slices.length === 0 && !this.closed.aborted) await once(this.events, 'change');
    if (this.records > 0) await this.linger();
    const taken: Slice[] = [];
    for (
      let room = this.limits.batchSize;
      room > 0 && this.slices.length > 0;
      room -= taken.at(-1)!.messages.length
    ) {
      const first = this.slices[0]!;
      if (first.messages.length <= room) taken.push(this.slices.shift()!);
      else
        taken.push({ ...first, messages: first.messages.splice(0, room), next: first.messages[0]!.offset });
    }
    this.count(taken, -1);
    return taken;
  }

  private get isFull(): boolean {
    return this.records >= this.limits.batchSize || this.bytes >= MAX_BYTES;
  }

  private async linger(): Promise<void> {
    const left = (): number => this.takenAt + (this.limits.lingerMs ?? 0) - performance.now();
    while (left() > 0 && !this.isFull && !this.closed.aborted) {
      const timer = setTimeout(() => this.events.emit('change'), left());
      await once(this.events, 'change');
      clearTimeout(timer);
    }
    this.takenAt = performance.now();
  }

  private count(slices: readonly Slice[], sign: 1 | -1): void {
    for (const { messages } of slices) {
      this.records += sign * messages.length;
      this.bytes += sign * sizeOf(messages);
    }
    this.events.emit('change');
  }
}
