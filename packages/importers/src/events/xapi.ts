import type { Values } from '../rows.js';
import {
  at,
  creditOf,
  type Event,
  type Format,
  isObject,
  type Json,
  listAt,
  NO_GRADE,
  NO_TEXT,
  OTHER_EVENT,
  textAt,
  titled,
} from './event.js';

// Profiles name one verb or activity type under different hosts, so only the last part of an IRI is compared.
const QUESTIONS = ['cmi.interaction', 'question'];
const GRADING = ['answered', 'evaluated', 'responded', 'scored', 'passed', 'failed'];
const THREADS = ['discussion', 'forum-topic', 'discussion-thread', 'thread'];
const REPLIES = ['forum-reply', 'reply', 'comment', 'message', 'post', 'forum-post'];
const FORUMS = ['forum', 'discussion-forum'];
const STARTING = ['posted', 'created', 'create', 'asked', 'authored'];
const REPLYING = ['replied', 'commented', 'responded', 'answered'];

function lastPart(iri: string | undefined): string {
  return iri?.split(/[/#]/).at(-1)?.toLowerCase() ?? '';
}

function typeOf(activity: unknown): string {
  return lastPart(textAt(activity, 'definition.type'));
}

/** The text of a language map: the English one, or else the first. */
function wording(map: unknown): string | undefined {
  const tags = isObject(map) ? Object.keys(map) : [];
  return textAt(map, ...tags.filter((tag) => tag.startsWith('en')), ...tags);
}

function related(statement: Json, types: string[]): string | undefined {
  const activities = ['parent', 'grouping', 'other'].flatMap((role) =>
    listAt(statement, `context.contextActivities.${role}`),
  );
  return textAt(
    activities.find((activity) => types.includes(typeOf(activity))),
    'id',
  );
}

function common(statement: Json, person: string): Values {
  const id = textAt(statement.actor, 'account.name', 'mbox', 'openid')?.replace(/^mailto:/i, '');
  // The checksum of an address is as easy to guess as a name.
  const revealing = id ? undefined : textAt(statement.actor, 'mbox_sha1sum', 'name');
  const course = related(statement, ['course']);
  return {
    [person]: id ?? revealing,
    conceal: revealing && 'ids',
    // Open edX wraps its course key in a URL. Without that, it is the key in its tracking logs.
    course_id: /\/course\/(course-v1:.+)$/.exec(course ?? '')?.[1] ?? course,
  };
}

function answer(statement: Json): Event {
  if (at(statement, 'object.objectType') === 'GroupActivity')
    return { skip: 'it is the total of questions that have their own statements' };
  const score = (name: string): number => Number(textAt(statement, `result.score.${name}`));
  const correct =
    creditOf(score('raw'), score('max'), score('min') || 0) ??
    creditOf(score('scaled'), 1) ??
    at(statement, 'result.success');
  if (correct === undefined || correct === null) return NO_GRADE;
  const values = {
    ...common(statement, 'learner_id'),
    attempt_id: statement.id,
    exercise_id: textAt(statement, 'object.id'),
    correct,
    attempted_at: textAt(statement, 'timestamp', 'stored'),
  };
  return { kind: 'attempt', values };
}

function post(statement: Json, verb: string, type: string): Event {
  const [object, response] = [textAt(statement, 'object.id'), textAt(statement, 'result.response')];
  const startsThread = THREADS.includes(type) && STARTING.includes(verb);
  // Otherwise the object is where the post was made, and its name and description are not the post's.
  const isPost =
    startsThread || (REPLIES.includes(type) && !(response && REPLYING.includes(verb) && statement.id));
  const described = (part: string): string | undefined =>
    isPost ? wording(at(statement, `object.definition.${part}`)) : undefined;
  const text = titled(startsThread ? described('name') : undefined, response ?? described('description'));
  if (!text) return NO_TEXT;
  const values = {
    ...common(statement, 'author_id'),
    post_id: isPost && !(startsThread && response && statement.id) ? object : statement.id,
    thread_id: THREADS.includes(type) ? object : related(statement, THREADS),
    text,
    created_at: textAt(statement, 'timestamp', 'stored'),
  };
  return { kind: 'post', values };
}

function eventOf(statement: Json): Event {
  const [verb, type] = [lastPart(textAt(statement, 'verb.id')), typeOf(statement.object)];
  if ([...THREADS, ...REPLIES, ...FORUMS].includes(type)) {
    if ((verb === 'delete' || verb === 'deleted') && !FORUMS.includes(type)) {
      const { course_id } = common(statement, 'author_id');
      const values = { post_id: textAt(statement, 'object.id'), course_id, deleted: true };
      return { kind: 'post', values };
    }
    const isWriting = REPLYING.includes(verb) || STARTING.includes(verb);
    return isWriting ? post(statement, verb, type) : OTHER_EVENT;
  }
  const isQuestion = QUESTIONS.includes(type) || at(statement, 'object.definition.interactionType');
  if (verb === 'answered' || (isQuestion && GRADING.includes(verb))) return answer(statement);
  return ['posted', 'replied', 'commented'].includes(verb) && !type
    ? post(statement, verb, type)
    : OTHER_EVENT;
}

export const xapi: Format = {
  name: 'xAPI statements',
  read: (object) => (isObject(object.verb) && 'object' in object ? [eventOf(object)] : undefined),
};
