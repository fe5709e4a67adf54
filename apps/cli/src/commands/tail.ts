import { readSettings, shutdownSignal, UserError } from '@coursepulse/core';
import { type Topic, TOPIC_NAMES } from '@coursepulse/events';
import type { Delivery } from '@coursepulse/stream';
import { KafkaTransport } from '@coursepulse/stream/kafka';
import { note, print } from '../output.js';

function topicNamed(name: string): Topic {
  const topic = TOPIC_NAMES.find((known) => known === name);
  if (!topic) throw new UserError(`There is no topic ${name}. The topics are: ${TOPIC_NAMES.join(', ')}.`);
  return topic;
}

function lineOf({ topic, value }: Delivery): string {
  return JSON.stringify(topic === 'dead-letters' ? { ...value, payload: value.payload.toString() } : value);
}

export default async function tail(
  names: string[],
  options: { fromBeginning?: boolean; limit?: number },
): Promise<void> {
  const topics =
    names.length > 0 ? names.map(topicNamed) : TOPIC_NAMES.filter((topic) => topic.startsWith('labeled.'));
  const transport = new KafkaTransport(readSettings());
  await transport.check();

  const enough = new AbortController();
  let left = options.limit ?? Infinity;
  await transport.tail(
    topics,
    options.fromBeginning ?? false,
    async ({ deliveries, undecodable }) => {
      for (const { of, reason } of undecodable) note(`Cannot read ${of.position}: ${reason}.`);
      const lines = deliveries.slice(0, left).map(lineOf);
      if ((left -= lines.length) === 0) enough.abort();
      await print(lines);
    },
    AbortSignal.any([shutdownSignal(), enough.signal]),
  );
}
