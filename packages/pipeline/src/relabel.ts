import { setTimeout } from 'node:timers/promises';
import type { Course, Settings } from '@coursepulse/core';
import type { Kind } from '@coursepulse/events';
import type { Outgoing, Transport } from '@coursepulse/stream';
import {
  generationsOf,
  staleAttempts,
  staleTexts,
  type StoredText,
  type Warehouse,
} from '@coursepulse/warehouse';
import { clean } from './keys.js';
import { drive, type GenerationOf, openLabelling } from './labelling.js';
import { owning } from './owner.js';
import { unlabelled } from './prepare.js';
import { FRESH_MS } from './suppression.js';
import { embeddedSink } from './workers/sink.js';

/** A store, and the way to its workers if they run on Kafka. Otherwise this process does their work. */
export interface Deployment {
  warehouse: Warehouse;
  settings: Settings;
  kafka?: Pick<Transport, 'publish'>;
}

export interface Stale extends Course {
  kind: Kind;
  records: number;
  /** The generation that they are behind. */
  generation: number;
}

export interface RelabelOptions {
  kinds: readonly Kind[];
  includes?: (course: Course) => boolean;
  dryRun?: boolean;
}

/** Puts stored records back where the preprocessor left them. They keep their revision and get new labels. */
function resend(
  { warehouse, settings, kafka }: Deployment,
  batches: (generationOf: GenerationOf) => AsyncIterable<Outgoing[]> | Iterable<Outgoing[]>,
): Promise<void> {
  return owning(async (own) => {
    const { workers, generationOf } = await openLabelling(warehouse, settings, own);
    if (!kafka) return drive(batches(generationOf), [...workers, embeddedSink(warehouse)]);
    // By then no worker starts a batch without having seen the latest activation.
    await setTimeout(FRESH_MS);
    for await (const batch of batches(generationOf)) await kafka.publish(batch);
  });
}

const again = (texts: StoredText[]): Outgoing[] => texts.map((text) => clean(unlabelled(text)));

export async function relabelTexts(deployment: Deployment, texts: StoredText[]): Promise<void> {
  if (texts.length > 0) await resend(deployment, () => [again(texts)]);
}

/** Labels again every record that the active models have not labelled, and says which those are. Safe to repeat. */
export async function relabel(
  deployment: Deployment,
  { kinds, includes, dryRun }: RelabelOptions,
): Promise<Stale[]> {
  const { warehouse } = deployment;
  const found: Stale[] = [];
  await resend(deployment, async function* (generationOf) {
    for (const kind of kinds) {
      for (const [course, counts] of await generationsOf(warehouse, kind)) {
        const generation = generationOf(kind, course);
        const records = counts.reduce(
          (sum, count) => sum + (count.generation < generation ? count.records : 0),
          0,
        );
        if (records === 0 || includes?.(course) === false) continue;
        found.push({ kind, ...course, records, generation });
        if (dryRun) continue;
        if (kind === 'attempt')
          for await (const page of staleAttempts(warehouse, course, generation)) yield page.map(clean);
        else for await (const page of staleTexts(warehouse, kind, course, generation)) yield again(page);
      }
    }
  });
  return found;
}
