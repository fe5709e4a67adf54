import {
  at,
  creditOf,
  type Event,
  type Format,
  type Json,
  listAt,
  NO_GRADE,
  NO_TEXT,
  OTHER_EVENT,
  roleOf,
  textAt,
  titled,
} from './event.js';

/** An entity is written out, or thinned to its IRI. Version 1.0 has `@id`. */
function idAt(value: unknown, path: string): string | undefined {
  return textAt(value, path, `${path}.id`, `${path}.@id`);
}

/** Version 1.0 writes a term as an IRI that ends in it. */
function termAt(value: unknown, ...paths: string[]): string | undefined {
  return textAt(value, ...paths)
    ?.split(/[/#]/)
    .at(-1);
}

function grade(event: Json): Event {
  const score = (...paths: string[]): number => Number(textAt(event, ...paths));
  const correct = creditOf(
    score('generated.scoreGiven', 'generated.resultScore', 'generated.totalScore'),
    score('generated.maxScore', 'generated.maxResultScore', 'object.assignable.maxScore'),
  );
  if (correct === undefined) return NO_GRADE;
  const attempt = [event.object, at(event, 'generated.attempt')].find((each) => at(each, 'assignable'));
  const values = {
    // The attempt's id and not the event's, so that a new grade replaces the old one.
    attempt_id: idAt(event, 'object'),
    learner_id: idAt(attempt, 'assignee') ?? idAt(attempt, 'actor'),
    exercise_id: idAt(attempt, 'assignable'),
    course_id: idAt(event, 'group'),
    correct,
    attempted_at: textAt(attempt, 'endedAtTime', 'startedAtTime') ?? event.eventTime,
    updated_at: event.eventTime,
  };
  return { kind: 'attempt', values };
}

function message(event: Json): Event {
  const body = textAt(event, 'object.body');
  if (!body) return NO_TEXT;
  const parent = idAt(event, 'object.replyTo');
  const values = {
    post_id: idAt(event, 'object'),
    text: titled(parent ? undefined : textAt(event, 'object.name'), body),
    author_id: idAt(event, 'actor'),
    author_role: roleOf(listAt(event, 'membership.roles')),
    thread_id: idAt(event, 'object.isPartOf'),
    parent_id: parent,
    course_id: idAt(event, 'group'),
    created_at: textAt(event, 'object.dateCreated', 'eventTime'),
    updated_at: textAt(event, 'object.dateModified'),
  };
  return { kind: 'post', values };
}

function eventOf(event: Json): Event {
  const action = termAt(event, 'action');
  if (action === 'Graded') return grade(event);
  if (action === 'Posted') return message(event);
  if (!action) return { skip: 'it describes an entity, and is no event' };
  const isAnswer = action === 'Completed' && termAt(event, 'type', '@type') === 'AssessmentItemEvent';
  return isAnswer ? NO_GRADE : OTHER_EVENT;
}

export const caliper: Format = {
  name: 'Caliper events',
  read(object, page) {
    const isCaliper =
      ('eventTime' in object && 'action' in object && 'actor' in object) ||
      (page && 'sensor' in page && 'sendTime' in page) ||
      (!('data' in object) && textAt(object, '@context')?.includes('/caliper/'));
    return isCaliper ? [eventOf(object)] : undefined;
  },
};
