import type { Lag } from '../contract.js';
import { byTopic, type Group, type GroupOptions } from './group.js';
import type { Slice } from './inbox.js';

const keyOf = (topic: string, partition: number): string => `${topic}:${partition}`;

/** How far one assignment's partitions have been handled, and how far they go. */
export class Progress {
  private readonly due = new Map<string, { topic: string; partition: number; offset: string }>();
  private readonly ends = new Map<string, number>();

  constructor(
    private readonly group: Group,
    private readonly options: GroupOptions,
  ) {}

  /** Call it only when all that these slices led to is durable. */
  markHandled(slices: readonly Slice[]): void {
    if (!this.options.commit) return;
    for (const { topic, partition, next } of slices)
      this.due.set(keyOf(topic, partition), { topic, partition, offset: next });
  }

  /** One request for all that was handled since the last. What fails stays due. Calls must not overlap. */
  async commit(): Promise<void> {
    const due = [...this.due.values()];
    await this.group.commitOffsets({ topics: byTopic(due) });
    for (const [key, slice] of this.due) if (due.includes(slice)) this.due.delete(key);
  }

  /** Asks the brokers, because a worker that is stuck fetches nothing. */
  async findEnds(): Promise<void> {
    const wanted = this.group.assigned().map(({ topic, partitions }) => ({
      topic,
      partitions: partitions.map((partition) => ({ partition })),
      fromBeginning: false,
    }));
    for (const { topic, partitions } of await this.group.cluster.fetchTopicsOffset(wanted))
      for (const { partition, offset } of partitions) this.ends.set(keyOf(topic, partition), Number(offset));
  }

  /** Leaves out a partition until both its offsets are known. */
  lags(): Lag[] {
    const committed = this.group.cluster.committedOffsets();
    return this.group.assigned().flatMap(({ topic, partitions }) =>
      partitions.flatMap((partition) => {
        const [from, to] = [
          Number(committed[topic]?.[partition] ?? -1),
          this.ends.get(keyOf(topic, partition)),
        ];
        if (from < 0 || to === undefined) return [];
        return { topic: this.options.topics.get(topic)!, partition, records: Math.max(0, to - from) };
      }),
    );
  }
}
