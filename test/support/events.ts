// Made-up events, in the shapes that each system writes.

const time = '2024-03-25T10:00:00Z';

const statement = (id, verb, object, type, more = {}, definition = {}) => ({
  id,
  actor: { name: 'Ada Okafor', mbox: 'mailto:ada@example.org' },
  verb: { id: `http://adlnet.gov/expapi/verbs/${verb}` },
  object: { id: object, definition: { type: `http://example.org/types/${type}`, ...definition } },
  context: {
    contextActivities: {
      grouping: { id: 'urn:course:knots', definition: { type: 'http://example.org/types/course' } },
    },
  },
  timestamp: time,
  ...more,
});
const thread = { name: { 'en-GB': 'Bowline?' }, description: { 'en-GB': 'It slips.' } };

export const XAPI = {
  answer: statement('s1', 'answered', 'urn:q:1', 'cmi.interaction', {
    result: { success: false, score: { raw: 3, max: 4 } },
  }),
  essay: statement('s2', 'answered', 'urn:q:2', 'cmi.interaction', { result: { response: 'A loop' } }),
  quiz: statement('s3', 'completed', 'urn:quiz:1', 'assessment', { result: { success: true } }),
  thread: statement('s4', 'posted', 'urn:thread:1', 'discussion', {}, thread),
  reply: statement(
    's5',
    'replied',
    'urn:thread:1',
    'discussion',
    { result: { response: 'Dress it first.' } },
    thread,
  ),
};

export const CALIPER = {
  graded: {
    id: 'e1',
    type: 'GradeEvent',
    actor: 'urn:grader',
    action: 'Graded',
    eventTime: time,
    object: {
      id: 'urn:attempt:1',
      assignee: { id: 'urn:user:1' },
      assignable: 'urn:item:1',
      endedAtTime: time,
    },
    generated: { scoreGiven: 1, maxScore: 4 },
  },
  posted: {
    id: 'e2',
    type: 'MessageEvent',
    actor: { id: 'urn:user:2' },
    action: 'Posted',
    eventTime: time,
    object: { id: 'urn:m:2', body: 'See week 2.', replyTo: { id: 'urn:m:1' }, isPartOf: 'urn:t:1' },
    membership: { roles: ['Instructor'] },
  },
};

const logged = (event_type, event) => ({
  username: 'ada',
  event_source: 'server',
  event_type,
  time,
  event,
  context: { user_id: 12, org_id: 'Sea', course_id: 'course-v1:Sea+K1+2024' },
});

export const EDX = {
  check: logged('problem_check', {
    problem_id: 'block@a',
    correct_map: {
      a_10_1: { correctness: 'incorrect' },
      a_2_1: { correctness: 'correct' },
      a_3_1: { correctness: 'partially-correct', npoints: 0.25 },
      a_4_1: { correctness: 'incorrect', queuestate: { key: 'k' } },
    },
  }),
  comment: logged('edx.forum.comment.created', {
    id: '660000000000000000000001',
    body: 'Same here.',
    discussion: { id: 't1' },
    response: { id: 'r1' },
    user_forums_roles: ['Student'],
  }),
};

const long = {
  id: 1772200000000000000,
  id_str: '1772200000000000001',
  created_at: 'Mon Mar 25 10:00:00 +0000 2024',
  text: 'Online…',
  source: 'web',
  extended_tweet: { full_text: 'Online classes run long, and so do I' },
  user: { id_str: '5', name: 'Ada Okafor' },
};

export const TWEETS = {
  long,
  retweet: { id_str: '2', text: 'RT @ada: Online…', retweeted_status: long },
  page: {
    data: [
      { id: '21', text: 'RT @bo: A long…', referenced_tweets: [{ type: 'retweeted', id: '20' }] },
      { id: '31', text: 'Zoom fatigue', edit_history_tweet_ids: ['30', '31'] },
    ],
    includes: {
      tweets: [{ id: '20', text: 'A long…', note_tweet: { text: 'A long note on remote exams' } }],
    },
  },
};
