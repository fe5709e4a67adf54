import * as fc from 'fast-check';
import { KINDS } from '@coursepulse/events';
import { CALIPER, EDX, TWEETS, XAPI } from '../../../../test/support/events.js';
import { importing } from '../../../../test/support/importing.js';
import { recordId } from '../identity.js';
import { readMessage } from '../records.js';

const { outcome } = importing();
const TIME = Date.UTC(2024, 2, 25, 10);
const as = (kind, events, options) => outcome(events, { kind, ...options });

test('xAPI: graded answers and posts, and nothing else', async () => {
  const page = { statements: Object.values(XAPI), more: '' };
  const attempts = await as('attempt', page);
  expect(attempts.records).toEqual([
    {
      attempt_id: 's1',
      learner_id: 'ada@example.org',
      exercise_id: 'urn:q:1',
      correct: 0.75,
      attempted_at: TIME,
      course_id: 'urn:course:knots',
    },
  ]);
  expect(attempts.skipped).toEqual([
    'it is an answer with no grade',
    'it is an event of another kind',
    'it belongs with the posts',
    'it belongs with the posts',
  ]);
  expect((await as('post', page)).records).toMatchObject([
    { post_id: 'urn:thread:1', thread_id: 'urn:thread:1', text: 'Bowline?\n\nIt slips.' },
    { post_id: 's5', thread_id: 'urn:thread:1', text: 'Dress it first.' },
  ]);
});

test('xAPI: a deleted post is withdrawn', async () => {
  const deletion = { ...XAPI.thread, id: 's6', verb: { id: 'http://activitystrea.ms/delete' } };
  const [post, withdrawal] = (await as('post', [XAPI.thread, deletion])).records;
  expect([recordId('post', withdrawal), withdrawal.deleted]).toEqual([recordId('post', post), true]);
});

test("Open edX: a logger's prefix is passed over", async () => {
  const line = `2024-03-25 10:00:00,001 INFO 7 [tracking] [user 12] logger.py:41 - ${JSON.stringify(EDX.comment)}\n`;
  expect((await as('post', line)).records).toEqual((await as('post', EDX.comment)).records);
  expect((await as('post', line + line)).records).toHaveLength(2);
});

test('Caliper: a new grade is an edit of its attempt, and a message is a post', async () => {
  const regraded = {
    ...CALIPER.graded,
    id: 'e9',
    eventTime: '2024-03-26T10:00:00Z',
    generated: { scoreGiven: 4, maxScore: 4 },
  };
  const data = [{ id: 'urn:user:1', type: 'Person' }, CALIPER.graded, regraded, CALIPER.posted];
  const envelope = { sensor: 'urn:sensor', sendTime: '2024-03-27T00:00:00Z', data };
  const { records, skipped } = await as('attempt', envelope);
  expect(records).toMatchObject([
    { learner_id: 'urn:user:1', exercise_id: 'urn:item:1', correct: 0.25, attempted_at: TIME },
    { correct: 1, attempted_at: TIME, updated_at: TIME + 86_400_000 },
  ]);
  expect(recordId('attempt', records[0])).toBe(recordId('attempt', records[1]));
  expect(skipped).toHaveLength(2);
  expect((await as('post', envelope)).records).toMatchObject([
    {
      post_id: 'urn:m:2',
      parent_id: 'urn:m:1',
      thread_id: 'urn:t:1',
      author_role: 'staff',
      text: 'See week 2.',
    },
  ]);
});

test("Open edX: an attempt for each question of the server's check", async () => {
  const browser = { ...EDX.check, event_source: 'browser', event: 'input_a_2_1=blue' };
  const { records, skipped } = await as('attempt', [browser, EDX.check], { attributes: ['context.org_id'] });
  expect(records.map(({ exercise_id, correct }) => [exercise_id, correct])).toEqual([
    ['block@a_2_1', 1],
    ['block@a_3_1', 0.25],
    ['block@a_10_1', 0],
  ]);
  expect(records[0]).toMatchObject({
    learner_id: '12',
    course_id: 'course-v1:Sea+K1+2024',
    attributes: { 'context.org_id': 'Sea' },
  });
  expect(skipped).toEqual(['it is an event of another kind', 'it is an answer with no grade']);
});

test('Open edX: a post, its edit by a moderator and its deletion have one id', async () => {
  const change = (name, more) => ({
    ...EDX.comment,
    event_type: `edx.forum.comment.${name}`,
    event: { ...EDX.comment.event, ...more },
  });
  const { records } = await as('post', [
    EDX.comment,
    change('edited', { own_content: false }),
    change('deleted'),
    change('created', { anonymous: true }),
  ]);
  expect(records[0]).toMatchObject({
    thread_id: 't1',
    parent_id: 'r1',
    author_id: '12',
    author_role: 'learner',
    created_at: TIME,
  });
  expect(records.map(({ author_id }) => author_id)).toEqual(['12', undefined, undefined, undefined]);
  expect(records[1]).toMatchObject({ created_at: 0x66000000 * 1000, updated_at: TIME });
  expect(records[2].deleted).toBe(true);
  expect(new Set(records.map((record) => recordId('post', record))).size).toBe(1);
});

test('Twitter 1.1: the full text of a long tweet and a retweet, under the ids that a plain row has', async () => {
  const { records, skipped } = await as('tweet', [TWEETS.long, TWEETS.retweet, { limit: { track: 4 } }]);
  expect(records).toMatchObject([
    {
      tweet_id: '1772200000000000001',
      text: 'Online classes run long, and so do I',
      author_id: '5',
      created_at: TIME,
    },
    { text: 'RT @ada: Online classes run long, and so do I' },
  ]);
  expect(skipped).toEqual(['it is a notice from the API']);
  const [plain] = (await as('tweet', '{"id":1772200000000000001,"text":"Online…","source":"web"}')).records;
  expect(recordId('tweet', records[0])).toBe(recordId('tweet', plain));
});

test('Twitter 2: a page gives its own tweets, and an edit takes the id of the first version', async () => {
  expect((await as('tweet', TWEETS.page)).records).toEqual([
    { tweet_id: '21', text: 'RT @bo: A long note on remote exams' },
    { tweet_id: '30', text: 'Zoom fatigue', revision: 1, attributes: { edit_id: '31' } },
  ]);
});

test('a message is read as a file is', () => {
  expect(readMessage('tweet', TWEETS.page).map(({ record }) => record.tweet_id)).toEqual(['21', '30']);
  expect(readMessage('post', XAPI.answer)).toEqual([
    { skip: 'it belongs with the attempts', belongsTo: 'attempt' },
  ]);
  const deep = Array.from({ length: 20_000 }).reduce((inner) => [inner], []);
  expect(readMessage('review', { text: deep, other: 1 })).toMatchObject([
    { fault: expect.stringContaining('single value') },
  ]);
});

test('an event with any value in any place gives records, skips or rejections', async () => {
  const placesIn = (value) =>
    value && typeof value === 'object'
      ? Object.keys(value).flatMap((key) => [[value, key], ...placesIn(value[key])])
      : [];
  const samples = [XAPI, CALIPER, EDX, TWEETS].flatMap(Object.values);
  const odd = fc.oneof(
    fc.jsonValue(),
    fc.constantFrom({ toString: 1, valueOf: 1 }, [{ toString: 1 }], [null]),
  );
  await fc.assert(
    fc.property(fc.constantFrom(...samples), fc.nat(), odd, (sample, n, value) => {
      const event = JSON.parse(JSON.stringify(sample));
      const [holder, key] = placesIn(event)[n % placesIn(event).length];
      holder[key] = value;
      for (const kind of KINDS) {
        const items = readMessage(kind, event);
        expect(items.length).toBeGreaterThan(0);
        for (const item of items) expect(item.record ?? item.skip ?? item.fault).toBeTruthy();
      }
    }),
    { numRuns: 3000 },
  );
});
