import { existsSync, readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { cli, ok, query, SAMPLE_ARGS, start, viewContents } from './support/cli.js';
import { scratch, until } from './support/scratch.js';

const { file, path } = scratch();
const run = async (data, ...args) => JSON.parse(await ok(['run', '--json', '--data', data, ...args]));

describe('the synthetic sample', () => {
  const data = path();
  const rows = SAMPLE_ARGS.filter((_, i) => i % 2).reduce(
    (sum, name) => sum + readFileSync(name, 'utf8').trim().split('\n').length - 1,
    0,
  );
  let demo;
  let contents;
  beforeAll(async () => {
    demo = await cli(['demo', '--data', data]);
    contents = await viewContents({ folder: data });
  });

  test('is stored whole, and the planted decline comes out on top', () => {
    expect(demo.code).toBe(0);
    expect(demo.stdout).toContain(`read ${rows} = stored ${rows} + duplicate 0 + rejected 0 + skipped 0`);
    expect(demo.stdout).toMatch(/complaints rose most.*\n.*\n.*sql-foundations +│ assessment/);
    expect(demo.stderr).toContain('coursepulse train tracing');
  });

  test('a second run changes nothing', async () => {
    expect(await run(data, ...SAMPLE_ARGS)).toMatchObject({ read: rows, stored: 0, duplicate: rows });
    expect(await viewContents({ folder: data })).toEqual(contents);
  });

  test("spans point into the review's text", async () => {
    const sql = `SELECT countIf(substringUTF8(r.text, span_start + 1, span_end - span_start) != s.text) AS wrong, count() > 360 AS some
      FROM review_sentences s JOIN reviews r USING record_id`;
    expect(await query(data, sql)).toEqual([{ wrong: 0, some: 1 }]);
  });
});

test('an edit replaces a review whole, a replay does not undo it, and a deletion lasts', async () => {
  const data = path();
  const review = (text, more = '') => [
    '--reviews',
    file(`review_id,course_id,text,deleted\nr1,c,${text},${more}\n`),
  ];
  const original = review('The teacher is great. The quizzes are fair. The audio is poor.');
  const sentences = () => query(data, 'SELECT position, text FROM review_sentences');

  await run(data, ...original);
  expect(await sentences()).toHaveLength(3);
  expect(await run(data, ...review('Too slow.'))).toMatchObject({ stored: 1, edits: 1 });
  expect(await run(data, ...original)).toMatchObject({ stored: 0, duplicate: 1 });
  expect(await sentences()).toEqual([{ position: 1, text: 'Too slow.' }]);

  await run(data, ...review('', 'true'));
  await run(data, ...original, ...review('Too slow.'));
  expect(await query(data, 'SELECT * FROM reviews')).toEqual([]);
});

test('repeats and edits within one file are each counted once', async () => {
  const data = path();
  const attempts = file('attempt_id,learner_id,exercise_id,correct\n1,a,e,0\n1,a,e,0\n1,a,e,1\n1,b,e,0\n');
  const reviews = file('review_id,course_id,text\n1,a,Fine\n1,b,Fine\n1,a,Fine\n');
  expect(await run(data, '--attempts', attempts, '--reviews', reviews)).toMatchObject({
    read: 7,
    stored: 5,
    duplicate: 2,
    edits: 1,
  });
  expect(await query(data, 'SELECT learner_id, correct FROM attempts ORDER BY 1')).toEqual([
    { learner_id: 'a', correct: 1 },
    { learner_id: 'b', correct: 0 },
  ]);
});

test('a malformed row becomes a dead letter, once, and its neighbours are stored', async () => {
  const data = path();
  const reviews = file(
    'text,rating\nFine,4\nprivate words,many\n,5\nNo me gustó nada este curso tan aburrido,1\n',
    'mixed.csv',
  );
  const first = await cli(['run', '--data', data, '--reviews', reviews]);
  expect(first).toMatchObject({
    code: 0,
    stdout: 'read 4 = stored 3 + duplicate 0 + rejected 1 + skipped 0\n',
  });
  expect(first.stderr).toContain('first at mixed.csv:3: rating must be a number from 1 to 5');
  expect(first.stderr).not.toContain('private');
  expect((await cli(['run', '--strict', '--data', data, '--reviews', reviews])).code).toBe(1);

  expect(await query(data, 'SELECT worker, position, reason, payload FROM dead_letters')).toEqual([
    {
      worker: 'importer',
      position: 'mixed.csv:3',
      reason: 'rating must be a number from 1 to 5',
      payload: 'private words,many',
    },
  ]);
  expect(
    await query(
      data,
      "SELECT rating, language, created_at FROM reviews WHERE sentiment = 'unscored' ORDER BY rating",
    ),
  ).toEqual([
    { rating: 1, language: 'es', created_at: null },
    { rating: 5, language: 'und', created_at: null },
  ]);
});

test('no address or phone number reaches any table', async () => {
  const data = path();
  const posts = file(
    'author_id,text,tutor\njo@example.org,<p>Ring +44 20 7946 0958 or jo@example.org &#xD83D;</p>,al@example.org\njo@example.org,a,b,c\n',
  );
  const attempts = file('learner_id,skills,correct\njo@example.org,s,1\nJo@Example.org,s,0\n');
  await run(data, '--posts', posts, '--attempts', attempts, '--attribute', 'tutor');

  const [post] = await query(data, 'SELECT author_id, text, attributes FROM posts');
  expect(post).toEqual({
    author_id: expect.stringMatching(/^anon-/),
    text: 'Ring [phone] or [email] \uFFFD',
    attributes: { tutor: '[email]' },
  });
  expect(await query(data, 'SELECT learner_id, evidence FROM mastery')).toEqual([
    { learner_id: post.author_id, evidence: 2 },
  ]);
  const everything = await ok([
    'sql',
    '--data',
    data,
    '--format',
    'TSV',
    "SELECT * FROM merge('_rows$|_log$|revisions')",
  ]);
  expect(everything).toContain('[phone]');
  expect(everything).not.toMatch(/example\.org|7946 0958/i);
});

test.each([
  [[], 'Name a file'],
  [['--reviews', 'absent.csv'], 'no such file'],
  [['--reviews', file('text\nFine'), '--tweets', file('Thoughts,Stars\nFine,5')], '--map FIELD=COLUMN'],
  [['--reviews', file('text\nFine'), '--map', 'rating=Stars'], 'No input has a column named Stars'],
  [['--reviews', file('text\nFine'), '--map', 'stars=text'], 'names the field stars'],
])('a wrong call changes nothing and says why (%#)', async (args, message) => {
  const data = path();
  expect(await cli(['run', '--data', data, ...args])).toEqual({
    code: 1,
    stdout: '',
    stderr: expect.stringContaining(message),
  });
  expect(existsSync(data)).toBe(false);
});

test('a file that breaks off is an error, and the batches before the break are stored', async () => {
  const data = path();
  const zipped = gzipSync(
    `learner_id,exercise_id,correct\n${Array.from({ length: 45_000 }, (_, i) => `l${i % 50},e${i},1\n`).join('')}`,
  );
  const result = await cli([
    'run',
    '--data',
    data,
    '--attempts',
    file(zipped.subarray(0, -20), 'cut.csv.gz'),
  ]);
  expect(result).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('cut.csv.gz: unexpected end of file'),
  });
  expect((await query(data, 'SELECT count() AS rows FROM attempts'))[0].rows).toBeGreaterThanOrEqual(30_000);
});

test('fails when no row is usable', async () => {
  const result = await cli(['run', '--data', path(), '--tweets', '-'], { input: '{"text": ""}\n' });
  expect(result).toMatchObject({ code: 1, stderr: expect.stringContaining('No row was usable') });
});

test('sql names a mistake, and a store that another process holds', async () => {
  const data = path();
  expect(await cli(['sql', 'SELECT nothing FROM reviews', '--data', data])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('Unknown expression identifier'),
  });
  expect(existsSync(data)).toBe(false);
  const server = start(['warehouse', '--data', data, '--port', '0']);
  await until(() => server.stdout);
  const blocked = await cli(['sql', 'SELECT 1', '--data', data]);
  await server.stop();
  expect(blocked).toMatchObject({ code: 1, stderr: expect.stringContaining('Only one process') });
});
