import { BadRecord } from '@coursepulse/core';
import type {
  Attempt,
  Context,
  Envelope,
  Kind,
  Pseudonyms,
  Sentence,
  TextKind,
  TextRecord,
} from '@coursepulse/events';
import { isFullName, MAX_TEXT_LENGTH, type RawRecord, recordId, sourceId } from '@coursepulse/importers';
import { UNSCORED } from '@coursepulse/sentiment/names';
import { cleanText, detectLanguage, hasEmail, maskContacts, sentencesOf } from '@coursepulse/text';
import type { StoredText } from '@coursepulse/warehouse';

/** Starts an id that is shown as its pseudonym. */
export const CONCEALED = 'anon-';

function pseudonymOf(id: string, { org_id = '' }: RawRecord, pseudonyms: Pseudonyms): string {
  return CONCEALED + pseudonyms.subject(org_id, id);
}

/**
 * Replaces each id that holds an e-mail address, or that the importer knows to be a name, with its pseudonym.
 * Other ids stay, so analysts can join back.
 */
export function withoutAddresses(kind: Kind, raw: RawRecord, pseudonyms: Pseudonyms): RawRecord {
  const fields = ['learner_id', 'author_id', `${kind}_id`, 'thread_id', 'parent_id'] as const;
  const name = raw.conceal === 'ids' ? (raw.learner_id ?? raw.author_id) : undefined;
  const exposed = fields.filter((field) => raw[field] && (raw[field] === name || hasEmail(raw[field])));
  if (exposed.length === 0) return raw;
  const safe = { ...raw };
  if (exposed.includes('learner_id') || exposed.includes('author_id')) delete safe.conceal;
  for (const field of exposed) safe[field] = pseudonymOf(raw[field]!, raw, pseudonyms);
  // An unkeyed digest of the row would let anyone confirm a guess at the address.
  if (raw.derived_id) safe.derived_id = `auto-${pseudonyms.subject('', raw.derived_id)}`;
  return safe;
}

/** Any other name gives way to its pseudonym only where it is shown, because stored ids are digests of it. */
function shownPerson(raw: RawRecord, pseudonyms: Pseudonyms): string {
  const person = raw.learner_id ?? raw.author_id ?? '';
  return person && (raw.conceal ?? isFullName(person)) ? pseudonymOf(person, raw, pseudonyms) : person;
}

function head(kind: Kind, raw: RawRecord, pseudonyms: Pseudonyms): { envelope: Envelope; context: Context } {
  const { org_id = '', source = '', course_id = '', cohort = '', deleted = false } = raw;
  const person = raw.learner_id ?? raw.author_id;
  const attributes = Object.entries(raw.attributes ?? {}).map(
    ([name, value]) => [name, maskContacts(value)] as const,
  );
  return {
    envelope: {
      id: recordId(kind, raw),
      version: { revision: 0, generation: 0, trace: 0 },
      subject: person === undefined ? null : pseudonyms.subject(org_id, person),
      deleted,
    },
    context: { org_id, source, course_id, cohort, attributes: Object.fromEntries(attributes) },
  };
}

/** A deletion keeps its identity and nothing else. */
function contentOf(kind: Kind, raw: RawRecord): RawRecord {
  if (!raw.deleted) return raw;
  const { org_id, source, course_id, author_id, learner_id, exercise_id } = raw;
  return {
    org_id,
    source,
    course_id,
    author_id,
    learner_id,
    exercise_id,
    [`${kind}_id`]: sourceId(kind, raw),
    deleted: true,
  };
}

function unlabelledSentences(text: string, language: string): Sentence[] {
  return sentencesOf(text, language).map((sentence) => ({
    ...sentence,
    topic: null,
    topic_confidence: null,
    other_topics: [],
    sentiment: UNSCORED,
    sentiment_confidence: null,
    sentiment_probabilities: {},
    sentiment_votes: {},
  }));
}

export function unlabelled(stored: StoredText): TextRecord {
  const sentences = stored.kind === 'review' ? unlabelledSentences(stored.text, stored.language) : [];
  return { ...stored, sentences, topic_model: '', scores: [], encoder_model: '' };
}

/** A record ready for the models, but for its revision. */
export function prepareText(kind: TextKind, record: RawRecord, pseudonyms: Pseudonyms): TextRecord {
  const raw = contentOf(kind, record);
  const text = cleanText(raw.text ?? '');
  if (text.length > 2 * MAX_TEXT_LENGTH) throw new BadRecord('text is too long once it is normalised');
  return unlabelled({
    ...head(kind, raw, pseudonyms),
    kind,
    source_id: sourceId(kind, raw)!,
    author_id: shownPerson(record, pseudonyms),
    created_at: raw.created_at ?? null,
    text,
    language: detectLanguage(text),
    discipline: raw.discipline ?? '',
    rating: raw.rating ?? null,
    thread_id: raw.thread_id ?? '',
    parent_id: raw.parent_id ?? '',
    author_role: raw.author_role ?? '',
  });
}

export function prepareAttempt(record: RawRecord, pseudonyms: Pseudonyms): Attempt {
  const raw = contentOf('attempt', record);
  const { envelope, context } = head('attempt', raw, pseudonyms);
  return {
    envelope,
    context,
    attempt_id: sourceId('attempt', raw)!,
    learner_id: shownPerson(record, pseudonyms),
    exercise_id: raw.exercise_id ?? '',
    skills: raw.skills ?? [],
    correct: raw.correct ?? 0,
    attempted_at: raw.attempted_at ?? null,
    sequence: raw.sequence ?? null,
  };
}
