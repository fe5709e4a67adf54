import { EventEmitter, once } from 'node:events';
import type { Topic } from '@coursepulse/events';
import type { Delivery, Outgoing, Subscription, Transport } from './contract.js';

/** Batches that may wait for one worker, besides the one in hand. */
const CAPACITY = 1;

/**
 * Bounded channels between the workers of one process. It is no broker: nothing is stored, each topic has one
 * subscriber, who must be there first, and a published batch is delivered whole. One failure stops everything.
 */
export class MemoryTransport implements Transport {
  private readonly channels = new Map<Topic, Delivery[][]>();
  private readonly events = new EventEmitter().setMaxListeners(0);
  private failure?: { error: unknown };

  async publish(records: readonly Outgoing[]): Promise<void> {
    for (const [channel, group] of Map.groupBy(records, ({ topic }) => this.channelOf(topic))) {
      await this.until(() => channel.length <= CAPACITY);
      channel.push(
        group.map(({ topic, value, origin }) => ({ topic, value, position: origin ?? topic }) as Delivery),
      );
      this.changed();
    }
  }

  async consume(subscription: Subscription, signal: AbortSignal): Promise<void> {
    const channel: Delivery[][] = [];
    for (const topic of subscription.topics) this.channels.set(topic, channel);
    signal.addEventListener('abort', () => this.changed());
    try {
      for (;;) {
        await this.until(() => channel.length > 0 || signal.aborted);
        if (signal.aborted) return;
        await subscription.handle({ deliveries: channel[0]!, undecodable: [], reassigned: false });
        channel.shift();
        this.changed();
      }
    } catch (error) {
      this.failure ??= { error };
      this.changed();
      throw error;
    }
  }

  /** Resolves when every published record has been handled, with all that it led to. */
  drained(): Promise<void> {
    return this.until(() => [...this.channels.values()].every((channel) => channel.length === 0));
  }

  private channelOf(topic: Topic): Delivery[][] {
    const channel = this.channels.get(topic);
    if (!channel) throw new Error(`Nobody consumes ${topic}.`);
    return channel;
  }

  private changed(): void {
    this.events.emit('change');
  }

  private async until(condition: () => boolean): Promise<void> {
    while (!this.failure && !condition()) await once(this.events, 'change');
    if (this.failure) throw this.failure.error;
  }
}
