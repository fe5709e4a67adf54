import type { View } from './views.js';

const LABELS = {
  question: 'Whether it asks for information or help.',
  answer: "Whether it answers someone else's question.",
  opinion: 'Whether it states a personal view.',
  confusion: 'Whether its author is stuck or unsure.',
  urgency: 'Whether an instructor should act soon.',
  staff_needed: 'Whether peers cannot put it right.',
};

const COLUMNS = {
  ...Object.fromEntries(
    Object.entries(LABELS).flatMap(([name, meaning]) => [
      [name, `${meaning} NULL if it could not be read.`] as const,
      [`${name}_probability`, `Calibrated probability of ${name}.`] as const,
    ]),
  ),
  urgency_1_7: 'From 1 (can be ignored) to 7 (act at once).',
  priority: 'How pressing it is, 0 to 1.',
  action: 'reply or refer.',
  reason:
    'retrieved or generated for a reply; unscored, low_confidence, staff_needed or no_match for a referral.',
  reply: 'The draft, or empty.',
  answered_by: 'staff, peer, or empty if nobody has.',
  answer_post_id: 'The best answer.',
};

export const FORUM_VIEWS: Record<string, View> = {
  posts: {
    row: 'forum post',
    columns: {
      ...COLUMNS,
      needs_response: 'Whether it is a question, confused, urgent or for staff, and is not from staff.',
      forum_confidence: 'How sure that decision is.',
      from_staff: 'Whether author_role names a kind of staff.',
      second_voice: 'encoder, endpoint or endpoint_failed.',
      forum_model: 'Versions of the models that were fused.',
    },
  },
  forum_triage: {
    row: 'post that needs a response or was referred, most pressing first',
    columns: {
      ...COLUMNS,
      priority: "The post's priority, plus 1 while it is unanswered.",
      answered: 'Whether someone has answered it.',
    },
  },
  forum_interventions: {
    row: 'draft reply or referral',
    columns: {
      ...COLUMNS,
      confidence: "The post's forum_confidence.",
      sources: 'What the reply was drawn from.',
      related: 'Other entries that may help.',
    },
  },
  forum_answers: {
    row: 'post of forum_triage that was answered',
    columns: {
      ...COLUMNS,
      answer_author_id: 'Its author.',
      answered_at: 'When it was written.',
      answer_record_id: 'Its record_id.',
    },
  },
  forum_threads: {
    row: 'thread',
    columns: {
      ...COLUMNS,
      open_posts: 'Posts that still need a response.',
      state: 'unanswered, answered or discussion.',
      priority: "The highest of its posts' in forum_triage.",
      started_at: 'Time of the first dated post.',
      last_post_at: 'Time of the last dated post.',
    },
  },
};
