import { randomUUID } from 'node:crypto';
import type { KafkaMessage } from 'kafkajs';
import { type Settings, untilAborted } from '@coursepulse/core';
import { withAdmin } from './admin.js';
import { createClient, explain, groupOf } from './client.js';

/** A message's place. The topic's name has its prefix. */
export interface Place {
  topic: string;
  partition: number;
  offset: number;
}

const partitionOf = ({ topic, partition }: Omit<Place, 'offset'>): string => `${topic}:${partition}`;
export const positionOf = (place: Place): string => `${partitionOf(place)}:${place.offset}`;

/** The messages that are still at these places, by position. It disturbs no group. */
export async function messagesAt(
  settings: Settings,
  places: readonly Place[],
): Promise<Map<string, KafkaMessage>> {
  const kafka = createClient(settings);
  const kept: Place[] = [];
  await withAdmin(kafka, async (admin) => {
    for (const [topic, group] of Map.groupBy(places, ({ topic }) => topic)) {
      for (const { partition, low, high } of await admin.fetchTopicOffsets(topic))
        kept.push(
          ...group.filter(
            (place) => place.partition === partition && place.offset >= +low && place.offset < +high,
          ),
        );
    }
  });
  const found = new Map<string, KafkaMessage>();
  if (kept.length === 0) return found;

  const positions = new Set(kept.map(positionOf));
  const waiting = Map.groupBy(
    kept.sort((a, b) => a.offset - b.offset),
    partitionOf,
  );
  const done = new AbortController();
  const consumer = kafka.consumer({
    groupId: groupOf(settings, `tail-${randomUUID()}`),
    maxWaitTimeInMs: 100,
    allowAutoTopicCreation: false,
    retry: { restartOnFailure: () => Promise.resolve(false) },
  });
  let failure: unknown;
  consumer.on(consumer.events.CRASH, ({ payload }) => {
    failure = payload.error;
    done.abort();
  });
  const seek = (place: Place): void => consumer.seek({ ...place, offset: String(place.offset) });
  // This event also comes for a batch that holds nothing but aborted records and markers.
  consumer.on(consumer.events.END_BATCH_PROCESS, ({ payload }) => {
    const next = waiting.get(partitionOf(payload))?.find(({ offset }) => offset > +payload.lastOffset);
    if (next) seek(next);
    else waiting.delete(partitionOf(payload));
    if (waiting.size === 0) done.abort();
  });
  try {
    await consumer.connect();
    await consumer.subscribe({ topics: [...new Set(kept.map(({ topic }) => topic))] });
    const running = consumer.run({
      autoCommit: false,
      eachBatch: ({ batch: { topic, partition, messages } }) => {
        for (const message of messages) {
          const position = positionOf({ topic, partition, offset: +message.offset });
          if (positions.has(position)) found.set(position, message);
        }
        return Promise.resolve();
      },
    });
    // Before the first fetch, so that no batch from the end of a partition passes for the one that was wanted.
    for (const [first] of waiting.values()) seek(first!);
    await running;
    await untilAborted(done.signal);
  } catch (error) {
    failure = error;
  } finally {
    await consumer.disconnect();
  }
  if (failure) throw explain(failure);
  return found;
}
