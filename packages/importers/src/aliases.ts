/** "Review ID", "reviewId" and "review_id" are one name. */
export function plainName(name: string): string {
  return name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
}

function names(list: string): string[] {
  return list.split(',').map(plainName);
}

/** As good as a field's own name, if no column has that. */
export const OTHER_NAMES = new Map([
  ['review_id', 'id'],
  ['tweet_id', 'id'],
  ['post_id', 'id'],
  ['attempt_id', 'id'],
  ['discipline', 'domain'],
  ['skills', 'skill'],
]);

const PERSON_IDS =
  names(`learner id, author id, user id, student id, anon student id, reviewer id, respondent id,
  participant id, person id, student number, id student, user id str, uid`);
const ADDRESSES = names('email, email address, user email, student email, learner email, mail');
/** Columns that hold ids in some exports and names in others. */
export const PERSONS = names('user, student, learner, author, reviewer, respondent, participant, posted by');
export const PERSON_NAMES =
  names(`username, user login, login, screen name, user screen name, author username,
  student name, learner name, author name, reviewer name, participant name, user full name, full name,
  display name, name`);
const PERSON = [...PERSON_IDS, ...ADDRESSES, ...PERSONS, ...PERSON_NAMES];

const TIME = `timestamp, date time, created at, created, created on, date created, creation date, submitted at,
  submitted on, submitted, submission date, submission time, date submitted, completion time, recorded date`;

/** These are the text only if no column has one of its common names. */
export const RARER_TEXT_NAMES = names('remarks, sentence, response, response text, answer text');

/** What exports commonly call each field. Earlier names win, but for the text, where two is a question to ask. */
export const COMMON_NAMES = new Map([
  [
    'text',
    names(`comment, comments, comment text, comment body, review, reviews, review text, review comment, review body,
      review content, feedback, feedback text, student feedback, student comment, student comments, body, content,
      message, message text, message body, post, post text, post body, post content, tweet, tweets, tweet text,
      tweet content, full text, raw content, additional comments`),
  ],
  ['review_id', names('comment id, feedback id, response id')],
  ['tweet_id', names('id str, status id')],
  ['post_id', names('comment id, message id')],
  ['attempt_id', names('log id, problem log id, interaction id, transaction id')],
  [
    'rating',
    names(
      'stars, star rating, review rating, course rating, overall rating, ratings, star, review score, score',
    ),
  ],
  [
    'created_at',
    names(`${TIME}, review date, date reviews, reviewed at, posted at, posted on, post date, date posted,
      published at, tweet date, date`),
  ],
  ['attempted_at', names(`answered at, attempt time, attempt date, ${TIME}, start time, date`)],
  ['updated_at', names('modified at, edited at, last modified')],
  ['author_id', PERSON],
  ['learner_id', PERSON],
  [
    'course_id',
    names('course key, course code, course slug, course, course name, course title, course display name'),
  ],
  ['discipline', names('subject area, field of study')],
  ['thread_id', names('comment thread id, discussion id, thread, discussion')],
  ['parent_id', names('parent post id, reply to id, reply to, in reply to, parent')],
  ['author_role', names('user role, role')],
  [
    'exercise_id',
    names(`problem id, item id, question id, assessment item id, task id, content id, exercise, problem, item,
      question, exercise name, problem name, question name, item name`),
  ],
  [
    'skills',
    names(`skill name, skill names, kc, kcs, kc default, kc name, knowledge component, knowledge components,
      skill id, skill ids, kc id, concept, concepts, concept id, tags`),
  ],
  [
    'correct',
    names(
      'is correct, answered correctly, correctness, correct first attempt, success, outcome, result, score',
    ),
  ],
  ['sequence', names('order id, sequence number, seq')],
  ['sentiment', names('sentiment label, polarity, label')],
  ['topic', names('topic label, category, aspect, label')],
]);
