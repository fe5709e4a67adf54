import type { Kafka } from 'kafkajs';
import { type Settings, UserError } from '@coursepulse/core';
import { WORKER_NAMES } from '@coursepulse/events';
import { withAdmin } from './admin.js';
import { createClient, explain, groupOf } from './client.js';
import { byTopic, clusterOf } from './group.js';
import type { Place } from './replay.js';

/** Where a worker's group will go on reading. */
export type GroupOffset = Place & { groupId: string };

/** The committed offsets of every worker. */
export function workerOffsets(settings: Settings): Promise<GroupOffset[]> {
  return withAdmin(createClient(settings), async (admin) => {
    const all: GroupOffset[] = [];
    for (const groupId of WORKER_NAMES.map((name) => groupOf(settings, name))) {
      for (const { topic, partitions } of await admin.fetchOffsets({ groupId }))
        all.push(
          ...partitions.map(({ partition, offset }) => ({
            groupId,
            topic,
            partition,
            offset: Math.max(0, +offset),
          })),
        );
    }
    return all;
  });
}

/** As a client outside the group, which Kafka allows only while it is empty. kafkajs's own way joins it for each topic. */
async function commit(kafka: Kafka, offsets: readonly GroupOffset[]): Promise<void> {
  const cluster = clusterOf(kafka);
  try {
    await cluster.connect();
    for (const [groupId, own] of Map.groupBy(offsets, ({ groupId }) => groupId)) {
      await cluster.refreshMetadataIfNecessary();
      const coordinator = await cluster.findGroupCoordinator({ groupId });
      await coordinator.offsetCommit({ groupId, groupGenerationId: -1, memberId: '', topics: byTopic(own) });
    }
  } catch (error) {
    throw explain(error);
  } finally {
    await cluster.disconnect();
  }
}

export interface Rewind {
  /** Messages that will be read again, and those that would have been but have expired. */
  again: number;
  expired: number;
  apply(): Promise<void>;
}

/** Plans to take stopped workers back to `saved`, and never forward. A partition that it lacks had not been read yet. */
export async function planRewind(settings: Settings, saved: readonly GroupOffset[]): Promise<Rewind> {
  const kafka = createClient(settings);
  const current = await workerOffsets(settings);
  const keyOf = ({ groupId, topic, partition }: GroupOffset): string => `${groupId} ${topic} ${partition}`;
  const before = new Map(saved.map((place) => [keyOf(place), place.offset]));
  const moves: GroupOffset[] = [];
  let [again, expired] = [0, 0];
  await withAdmin(kafka, async (admin) => {
    const { groups } = await admin.describeGroups([...new Set(current.map(({ groupId }) => groupId))]);
    const busy = groups.find(({ members }) => members.length > 0);
    if (busy) throw new UserError(`The group ${busy.groupId} has running workers. Stop them all first.`);
    for (const [topic, places] of Map.groupBy(current, ({ topic }) => topic)) {
      const bounds = await admin.fetchTopicOffsets(topic);
      for (const place of places) {
        const wanted = Math.min(before.get(keyOf(place)) ?? 0, place.offset);
        const offset = Math.max(wanted, +bounds.find(({ partition }) => partition === place.partition)!.low);
        expired += offset - wanted;
        again += Math.max(0, place.offset - offset);
        if (offset < place.offset) moves.push({ ...place, offset });
      }
    }
  });
  return { again, expired, apply: () => commit(kafka, moves) };
}
