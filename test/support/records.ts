import { digest } from '@coursepulse/events';

export const context = { org_id: '', source: '', course_id: 'course', cohort: '', attributes: {} };

export function attempt(id, { learner = 'ann', revision = 0, deleted = false, ...fields } = {}) {
  return {
    envelope: {
      id: digest(learner, id),
      version: { revision, generation: 0, trace: 0 },
      subject: digest(learner),
      deleted,
    },
    context,
    attempt_id: String(id),
    learner_id: learner,
    exercise_id: 'e1',
    skills: ['algebra'],
    correct: 1,
    attempted_at: null,
    sequence: null,
    ...fields,
  };
}

/** An exact time, so many minutes into a day. */
export const minute = (count) => Date.UTC(2026, 0, 5, 9, count);
