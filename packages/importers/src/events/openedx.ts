import type { Values } from '../rows.js';
import {
  at,
  type Event,
  type Format,
  isObject,
  type Json,
  listAt,
  NO_GRADE,
  NO_TEXT,
  OTHER_EVENT,
  roleOf,
  textAt,
  titled,
} from './event.js';

const FORUM = /^edx\.forum\.(thread|response|comment)\.(created|edited|deleted)$/;

function common(event: Json, person: string): Values {
  const id = textAt(event, 'context.user_id');
  const username = id ? undefined : textAt(event, 'username', 'context.username');
  return { [person]: id ?? username, conceal: username && 'ids', course_id: at(event, 'context.course_id') };
}

function creditIn(grade: unknown, submission: unknown): unknown {
  // An answer that waits for an external grader is marked incorrect meanwhile.
  if (at(grade, 'queuestate')) return undefined;
  const correctness = at(grade, 'correctness');
  if (correctness === 'correct' || correctness === 'incorrect') return correctness;
  if (correctness !== 'partially-correct') return flagAt(submission);
  // The log has a question's points but not its maximum, which is 1 unless the author set another.
  const points = Number(textAt(grade, 'npoints'));
  return points > 0 && points < 1 ? points : 0.5;
}

function flagAt(submission: unknown): boolean | undefined {
  const flag = at(submission, 'correct');
  return typeof flag === 'boolean' ? flag : undefined;
}

/** One attempt for each question of the problem. */
function answers(event: Json, body: Json): Event[] {
  const problem = textAt(body, 'problem_id');
  const submissions = isObject(body.submission) ? body.submission : {};
  const grades = Object.entries(isObject(body.correct_map) ? body.correct_map : {});
  if (grades.length === 0) return [NO_GRADE];
  // A question's key ends in its place, such as _2_1. The log lists them in any order.
  grades.sort(([a], [b]) => a.localeCompare(b, 'en', { numeric: true }));
  return grades.map(([key, grade], sequence) => {
    const correct = creditIn(grade, submissions[key]);
    if (correct === undefined) return NO_GRADE;
    const values = {
      ...common(event, 'learner_id'),
      exercise_id: problem ? problem + (/_\d{1,9}_\d{1,9}$/.exec(key)?.[0] ?? `_${key}`) : key,
      correct,
      attempted_at: textAt(event, 'time', 'timestamp'),
      sequence,
    };
    return { kind: 'attempt', values };
  });
}

function post(event: Json, body: Json, level: string, change: string): Event {
  const [id, time] = [textAt(body, 'id'), textAt(event, 'time', 'timestamp')];
  const { author_id, conceal, course_id } = common(event, 'author_id');
  if (change === 'deleted')
    return { kind: 'post', values: { post_id: id, course_id, deleted: true, updated_at: time } };

  const text = titled(textAt(body, 'title'), textAt(body, 'body'));
  if (!text) return NO_TEXT;
  const user = textAt(event, 'username', 'context.username');
  // A moderator who edits a post is not its author.
  const isAuthor = body.own_content !== false && (textAt(body, 'target_username') ?? user) === user;
  // An edit does not say when the post was made, but the id begins with that time.
  const made = /^[\da-f]{24}$/.test(id ?? '') ? parseInt(id!.slice(0, 8), 16) : time;
  const values = {
    post_id: id,
    course_id,
    text,
    thread_id: level === 'thread' ? id : textAt(body, 'discussion.id'),
    parent_id: textAt(body, 'response.id', 'discussion.id'),
    ...(isAuthor && {
      author_role: roleOf([...listAt(body, 'user_course_roles'), ...listAt(body, 'user_forums_roles')]),
    }),
    ...(isAuthor && body.anonymous !== true && { author_id, conceal }),
    ...(change === 'edited' ? { created_at: made, updated_at: time } : { created_at: time }),
  };
  return { kind: 'post', values };
}

export const openEdx: Format = {
  name: 'Open edX events',
  read(event) {
    const isLogged =
      'event_type' in event && 'event' in event && ('event_source' in event || 'context' in event);
    if (!isLogged && !('name' in event && 'context' in event && ('data' in event || 'event' in event)))
      return undefined;
    const [name = '', body] = [textAt(event, 'name', 'event_type'), event.event ?? event.data];
    // The browser logs its own problem_check, with the form's fields as text and no grade.
    if (!isObject(body) || textAt(event, 'event_source', 'context.event_source') === 'browser')
      return [OTHER_EVENT];
    if (name === 'problem_check' || name === 'save_problem_check') return answers(event, body);
    const [, level, change] = FORUM.exec(name) ?? [];
    return [level && change ? post(event, body, level, change) : OTHER_EVENT];
  },
};
