import { mkdirSync } from 'node:fs';
import { jsonLines, ok, query } from './support/cli.js';
import { ANALYSIS, completion, mockService } from './support/mock-service.js';
import { scratch } from './support/scratch.js';

const { file, path } = scratch();

const HEADER = 'post_id,course_id,thread_id,parent_id,author_id,author_role,created_at,text,deleted';
const posts = (rows) =>
  file(
    [
      HEADER,
      ...rows.map(
        ([id, thread, parent, author, minute, text, deleted = '']) =>
          `${id},sql,${thread},${parent},${author},${author === 'tom' ? 'Instructor' : 'learner'},2026-01-05T09:${minute}:00Z,"${text}",${deleted}`,
      ),
    ].join('\n'),
  );

const JOIN = 'Why does my left join return NULL values in some rows?';
const BECAUSE =
  'That happens because those rows have no match in the right table. Try COALESCE to replace them. Hope this helps!';
const BROKEN =
  'The submit button is broken and the deadline is tonight! I cannot upload my assignment. Please help!';
const FORUM = [
  ['join', 't1', '', 'ann', 10, JOIN],
  ['because', 't1', 'join', 'bob', 11, BECAUSE],
  ['broken', 't2', '', 'cat', 12, BROKEN],
  [
    'peer',
    't2',
    'broken',
    'bob',
    13,
    'Try another browser and clear your cache, that should fix it. Hope this helps!',
  ],
  ['flat', 't3', '', 'dan', 14, 'What is the difference between WHERE and HAVING?'],
  ['staff', 't3', '', 'tom', 15, 'HAVING filters groups. Any other questions?'],
  ['later', 't3', '', 'eve', 16, 'How do I get my certificate?'],
  ['self', 't3', 'later', 'eve', 17, 'You can find it on the last page, I think. Hope this helps!'],
  ['thanks', 't4', '', 'ann', 18, 'Thank you, I really enjoyed this week.'],
  ['spanish', 't5', '', 'fay', 19, 'No puedo entregar la tarea porque la página no funciona desde ayer.'],
];
const data = path();
const run = (rows, store = data, options) => ok(['run', '--posts', posts(rows), '--data', store], options);
const triage = (store = data) => query(store, 'SELECT post_id, answered_by, reason FROM forum_triage');

test('triage puts urgent, unanswered posts first, whatever order the posts came in', async () => {
  await run(FORUM);
  const rows = await triage();
  expect(rows[0]).toEqual({ post_id: 'broken', answered_by: '', reason: 'staff_needed' });
  expect(
    rows
      .slice(1, 3)
      .map(({ post_id }) => post_id)
      .sort(),
  ).toEqual(['later', 'spanish']);
  expect(Object.fromEntries(rows.slice(3).map((row) => [row.post_id, row.answered_by]))).toEqual({
    join: 'peer',
    flat: 'staff',
  });
  expect(
    (await query(data, 'SELECT state FROM forum_threads ORDER BY thread_id')).map(({ state }) => state),
  ).toEqual(['answered', 'unanswered', 'unanswered', 'discussion', 'unanswered']);

  const other = path();
  await run(
    FORUM.filter((_, i) => i % 2 === 1),
    other,
  );
  await run(FORUM.toReversed(), other);
  expect(await triage(other)).toEqual(rows);
});

test('label post prints what run stores, and nulls for a post that it cannot read', async () => {
  const labels = jsonLines(await ok(['label', 'post', posts(FORUM)]));
  const stored = await query(data, `SELECT ${Object.keys(labels[0]).join()} FROM posts ORDER BY created_at`);
  expect(labels).toEqual(stored);
  expect(labels[2]).toMatchObject({ urgency: true, staff_needed: true, second_voice: 'encoder' });
  expect(labels.at(-1)).toMatchObject({ question: null, urgency_1_7: null, sentiment: 'unscored' });
});

test('replies come from documents and earlier threads, and go when their post or their source does', async () => {
  mkdirSync(path('notes'));
  file(
    '# Certificates\nPass each quiz, then download your certificate from the Achievements page.\n# Printing a certificate\nUse A4 paper.',
    'notes/help.md',
  );
  expect(await ok(['knowledge', path('notes'), '--course', 'sql', '--data', data])).toContain(
    '2 passages and 1 answered thread',
  );
  const again = ['again', 't6', '', 'gus', 30, 'Why do I get NULL values in some rows of a left join?'];
  await run([...FORUM, again]);
  const drafts = async () =>
    Object.fromEntries(
      (await query(data, 'SELECT * FROM forum_interventions')).map((row) => [row.post_id, row]),
    );
  expect(await drafts()).toMatchObject({
    later: {
      reply: expect.stringMatching(/^Pass each quiz[^]+Sources:[^]+See also:/),
      sources: [{ location: 'help.md#certificates' }],
      related: [{ title: 'Printing a certificate' }],
    },
    again: { reply: expect.stringContaining(BECAUSE), sources: [{ kind: 'thread', location: 'because' }] },
    join: { action: 'refer', reply: '' },
  });

  await run([[...FORUM[1], 'true'], [...FORUM[2], 'true'], FORUM[6].with(5, 'Thanks, all good now.')]);
  await run([again.with(0, 'third')]);
  const left = await drafts();
  expect(Object.keys(left).sort()).toEqual(['again', 'flat', 'join', 'spanish', 'third']);
  expect(left.third).toMatchObject({ action: 'refer', reason: 'no_match' });
});

test('an endpoint is fused in and writes the reply; when it fails, the local result is marked', async () => {
  let up = true;
  const service = await mockService(({ body }) => {
    if (!up) return { status: 500 };
    return completion(
      body.messages[1].content.includes('"sources"')
        ? { answerable: true, reply: 'Look under Achievements.' }
        : ANALYSIS,
    );
  });
  const env = {
    COURSEPULSE_LLM_URL: service.url,
    COURSEPULSE_LLM_MODEL: 'mock',
    COURSEPULSE_WEBHOOK_URL: `${service.url}/hook`,
  };
  const asked = (id) =>
    file(
      `post_id,course_id,created_at,text\n${id},sql,${new Date().toISOString()},How do I get my certificate?`,
    );
  await ok(['run', '--posts', asked('up'), '--data', data], { env });
  up = false;
  await ok(['run', '--posts', asked('down'), '--data', data], { env });
  service.close();

  const [local] = jsonLines(await ok(['label', 'post', asked('local')]));
  const [down, fused] = await query(
    data,
    "SELECT second_voice, confusion_probability, reason, reply FROM posts JOIN forum_interventions USING record_id WHERE post_id IN ('up', 'down') ORDER BY post_id",
  );
  expect(down).toMatchObject({
    second_voice: 'endpoint_failed',
    confusion_probability: local.confusion_probability,
    reason: 'retrieved',
  });
  expect(fused).toMatchObject({
    second_voice: 'endpoint',
    reason: 'generated',
    reply: expect.stringMatching(/^Look under Achievements\.\n\nSources:/),
  });
  expect(fused.confusion_probability).toBeGreaterThan(local.confusion_probability);
  expect(service.requests.filter(({ url }) => url.endsWith('/hook'))).toEqual([]);
});
