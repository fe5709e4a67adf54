import { UserError } from '@coursepulse/core';
import { Pseudonyms, withdrawal, WITHDRAWN_TOPICS, type WithdrawnTopic } from '@coursepulse/events';
import {
  eraseDraftsCiting,
  eraseLetters,
  eraseSubjects,
  lettersNaming,
  oldPartsGone,
  organisationsOf,
  type Owned,
  PERSONAL_TABLES,
  pseudonymKey,
  recordsBy,
  renewRollups,
  ROLLUP_TABLES,
  storeRecords,
  suppress,
  textsById,
} from '@coursepulse/warehouse';
import { labelled } from './keys.js';
import { withdrawThreads } from './knowledge.js';
import { CONCEALED } from './prepare.js';
import { type Deployment, relabelTexts } from './relabel.js';

export interface Forgotten {
  /** The records that were still live. */
  records: Record<WithdrawnTopic, number>;
  letters: number;
  /** Other people's posts whose draft replies cited them. */
  redrafted: number;
  /** Other organisations in which the same ids occur. */
  elsewhere: string[];
  /** The people under whose ids nothing was ever stored. */
  unknown: string[];
}

/** An id that was concealed is shown as its pseudonym, and that pseudonym's own is then the subject. */
function subjectsOf(person: string, org: string, pseudonyms: Pseudonyms): string[] {
  const shown =
    new RegExp(`^${CONCEALED}([0-9a-f]{32})$`).exec(person)?.[1] ?? pseudonyms.subject(org, person);
  return [shown, pseudonyms.subject(org, CONCEALED + shown)];
}

type Found = [WithdrawnTopic, Owned[]][];

function find({ warehouse }: Deployment, subjects: readonly string[]): Promise<Found> {
  return Promise.all(
    WITHDRAWN_TOPICS.map(async (topic) => [topic, await recordsBy(warehouse, topic, subjects)]),
  );
}

/**
 * Withdraws and erases all that is stored of subjects who are on the suppression list. The withdrawals stay in the
 * tables, so every step can be done again from them.
 */
export async function enforce(
  deployment: Deployment,
  subjects: readonly string[],
): Promise<Pick<Forgotten, 'redrafted'>> {
  const { warehouse, kafka } = deployment;
  const found = await find(deployment, subjects);
  const withdrawals = found.map(
    ([topic, records]) => [topic, records.map((record) => withdrawal(topic, record))] as const,
  );
  for (const [topic, values] of withdrawals) await storeRecords(warehouse, topic, values);
  await eraseSubjects(warehouse, subjects);
  for (const [topic, values] of withdrawals)
    await kafka?.publish(values.map((value) => labelled(topic, value)));

  const posts = new Map(found).get('labeled.posts')!.map(({ envelope }) => envelope.id);
  const citing = await eraseDraftsCiting(warehouse, await withdrawThreads(warehouse, new Set(posts)));
  const texts = await textsById(warehouse, 'post', citing);
  await relabelTexts(deployment, texts);

  await renewRollups(warehouse);
  await oldPartsGone(warehouse, [...PERSONAL_TABLES, ...ROLLUP_TABLES]);
  return { redrafted: texts.length };
}

/** Removes people from the store for good, by their ids in `org`, and keeps them out. Safe to repeat. */
export async function forget(
  deployment: Deployment,
  people: readonly string[],
  { org, dryRun }: { org?: string; dryRun?: boolean },
): Promise<Forgotten> {
  const { warehouse, settings } = deployment;
  const pseudonyms = new Pseudonyms(await pseudonymKey(warehouse, settings.COURSEPULSE_PSEUDONYM_KEY));
  const own = people.map((person) => subjectsOf(person, org ?? '', pseudonyms));
  const chosen = new Set(own.flat());
  const subjects = [...chosen];

  const found = await find(deployment, subjects);
  const elsewhere = await organisationsOf(warehouse, (other) =>
    people
      .flatMap((person) => subjectsOf(person, other, pseudonyms))
      .filter((subject) => !chosen.has(subject)),
  );
  if (org === undefined && elsewhere.length > 0)
    throw new UserError(
      `Records with such an id belong to the organisation ${elsewhere.join(' and to ')}. Say whose they are with --org, or --org '' for none.`,
    );
  const live = found.map(([topic, records]) => [
    topic,
    records.filter(({ envelope }) => !envelope.deleted).length,
  ]);
  const seen = new Set(found.flatMap(([, records]) => records.map(({ envelope }) => envelope.subject)));
  const unknown = people.filter((_, i) => !own[i]!.some((subject) => seen.has(subject)));
  const letters = await lettersNaming(warehouse, [...people, ...subjects]);
  const counts = {
    records: Object.fromEntries(live) as Forgotten['records'],
    letters: letters.length,
    elsewhere,
    unknown,
  };
  if (dryRun) return { ...counts, redrafted: 0 };

  await suppress(warehouse, subjects, true);
  await eraseLetters(warehouse, letters);
  return { ...counts, ...(await enforce(deployment, subjects)) };
}
