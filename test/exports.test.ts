import { cli, jsonLines, ok, query } from './support/cli.js';
import { EDX, TWEETS, XAPI } from './support/events.js';
import { scratch } from './support/scratch.js';

const { file, path } = scratch();
const log = file(
  [EDX.check, EDX.comment, XAPI.quiz].map((event) => JSON.stringify(event)).join('\n'),
  'tracking',
);

test('an export is stored under its own column names, with no name and no other column in any table', async () => {
  const data = path();
  const reviews = file(
    'Course,Student,Score,Liked,Disliked,Locker\n' +
      'Knots,Zebedee,10,The tutor is kind,The room is cold,secret-1\n' +
      'Knots,Zebedee,1,,,secret-2\n' +
      'Knots,Zebedee,many,Fine,,secret-3\n' +
      'Knots,Zebedee,secret-4\n',
  );
  const attempts = file('learner_id,skills,correct\nQuilla Okafor,s,1\nQuilla Okafor,s,maybe\nu7,s,0\n');
  const flags = ['--map', 'text=Liked', '--map', 'text=Disliked', '--rating-scale', '1-10'];
  const result = await cli([
    'run',
    '--data',
    data,
    '--reviews',
    reviews,
    '--attempts',
    attempts,
    log,
    ...flags,
  ]);

  expect(result.stdout).toBe('read 13 = stored 7 + duplicate 0 + rejected 3 + skipped 3\n');
  expect(result.stderr).toMatch(/text from "Liked" \+ "Disliked".*Not read: "Locker"/);
  expect(result.stderr).toContain('Skipped 1 row, first at tracking:2: it belongs with the posts.');
  const anonymous = expect.stringMatching(/^anon-/);
  expect(await query(data, 'SELECT rating, author_id, text FROM reviews ORDER BY rating')).toEqual([
    { rating: 1, author_id: anonymous, text: '' },
    { rating: 5, author_id: anonymous, text: 'The tutor is kind\n\nThe room is cold' },
  ]);
  const learners = await query(data, 'SELECT DISTINCT learner_id AS id FROM attempts ORDER BY id');
  expect(learners.map(({ id }) => id)).toEqual(['12', anonymous, 'u7']);
  const everything = await ok([
    'sql',
    '--data',
    data,
    '--format',
    'TSV',
    "SELECT * FROM merge('_rows$|_log$|revisions')",
  ]);
  expect(everything).toContain('maybe');
  expect(everything).not.toMatch(/Zebedee|Quilla|secret/);
});

test('a log with nothing of use is no failure, unless it was passed as the wrong kind', async () => {
  const run = (event) => cli(['run', '--data', path(), '--attempts', '-'], { input: JSON.stringify(event) });
  expect(await run(XAPI.quiz)).toMatchObject({ code: 0, stdout: expect.stringContaining('skipped 1') });
  expect(await run(XAPI.reply)).toMatchObject({ code: 1, stderr: expect.stringContaining('with --posts') });
});

test('label reads what run reads', async () => {
  const labelled = jsonLines(await ok(['label', 'tweet', file(JSON.stringify(TWEETS.page), 'page')]));
  expect(labelled.map(({ tweet_id, text }) => [tweet_id, text])).toEqual([
    ['21', 'RT @bo: A long note on remote exams'],
    ['30', 'Zoom fatigue'],
  ]);
});
