import { hash } from 'node:crypto';
import { type Settings, UserError } from '@coursepulse/core';
import type { Topic } from '@coursepulse/events';
import { Causes } from '@coursepulse/importers';
import { messagesAt, type Original, type Place, positionOf } from '@coursepulse/stream/kafka';
import { type LetterFilter, lettersInOrder, noteReplayed, type StoredLetter } from '@coursepulse/warehouse';
import { isOnKafka, withDeployment } from '../deployment.js';
import { noteCauses } from '../left-out.js';
import type { StoreOptions } from '../options.js';
import { note, print } from '../output.js';

type Options = StoreOptions & Omit<LetterFilter, 'ids'> & { all?: boolean };

/** A record of a page of events has the page's place, and its number after `#`. */
function placeOf(
  { topic: name, position }: StoredLetter,
  { KAFKA_TOPIC_PREFIX: prefix }: Settings,
): Place | undefined {
  const [, topic, partition, offset] = /^(.+):(\d+):(\d+)(?:#\d+)?$/.exec(position) ?? [];
  return topic === prefix + name
    ? { topic, partition: Number(partition), offset: Number(offset) }
    : undefined;
}

/** For each letter, the message that was rejected, or why it cannot be had. A payload may be cut or masked. */
async function originalsOf(letters: StoredLetter[], settings: Settings): Promise<(Original | string)[]> {
  const places = letters.map((letter) => placeOf(letter, settings));
  const messages = await messagesAt(
    settings,
    places.filter((place) => place !== undefined),
  );
  return letters.map(({ worker, position, payload, payload_size, payload_digest }, i) => {
    if (payload_size === 0) return 'it has no readable content';
    const isWhole = (bytes: Buffer): boolean => hash('sha256', bytes) === payload_digest;
    const place = places[i];
    const message = place && messages.get(positionOf(place));
    if (place && message?.value && (position.includes('#') || isWhole(message.value)))
      return {
        key: message.key,
        value: message.value,
        position: positionOf(place),
        timestamp: message.timestamp,
      };
    if (worker !== 'importer' && !position.includes('#') && isWhole(Buffer.from(payload)))
      return { key: null, value: Buffer.from(payload), position };
    return place ? 'it has expired from its topic' : 'it came from a file: mend the file and send it again';
  });
}

export default async function replay(ids: string[], options: Options): Promise<void> {
  if (!isOnKafka(options))
    throw new UserError(
      'Replaying needs KAFKA_BROKERS and CLICKHOUSE_URL. For rows of a file, mend the file and run it again: the other rows count as duplicates.',
    );
  if (
    ids.length === 0 &&
    !(options.all ?? options.worker ?? options.topic ?? options.reason ?? options.since)
  )
    throw new UserError('Choose the letters by id or with a filter, or pass --all.');

  const causes = new Causes();
  let [replayed, left] = [0, 0];
  await withDeployment(options, async ({ warehouse, settings, kafka }) => {
    for await (const letters of lettersInOrder(warehouse, { ...options, ids })) {
      const originals = await originalsOf(letters, settings);
      const found = letters.flatMap((letter, i) => {
        const original = originals[i]!;
        if (typeof original !== 'string') return [{ letter, original }];
        causes.add(original, letter.position);
        return [];
      });
      for (const [topic, group] of Map.groupBy(found, ({ letter }) => letter.topic as Topic))
        await kafka!.sendAgain(topic, [
          ...new Map(group.map(({ original }) => [original.position, original])).values(),
        ]);
      await noteReplayed(
        warehouse,
        found.map(({ letter }) => letter),
      );
      replayed += found.length;
      left += letters.length - found.length;
    }
  });
  await print([`chosen ${replayed + left} = replayed ${replayed} + left ${left}`]);
  noteCauses('Left', causes);
  if (replayed > 0) note('One that is rejected again returns to the list.');
  else if (left > 0) throw new UserError('No letter could be replayed.');
}
