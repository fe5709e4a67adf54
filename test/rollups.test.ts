import { setTimeout } from 'node:timers/promises';
import { readFileSync } from 'node:fs';
import { randomLcg } from 'd3-random';
import { bundledPath } from '@coursepulse/core';
import { scopeOf } from '@coursepulse/report';
import { compareRatingGroups } from '@coursepulse/statistics';
import {
  grantAnalystRole,
  migrate,
  Refresher,
  refreshRollups,
  setCatalogue,
  setWeights,
  storeRecords,
  Warehouse,
} from '@coursepulse/warehouse';
import { dictionaryPage } from '@coursepulse/warehouse/dictionary';
import { review, week } from './support/records.js';

let warehouse;
beforeAll(async () => migrate((warehouse = await Warehouse.open('temporary'))));
afterAll(() => warehouse.close());

const query = (sql, params) => warehouse.query(sql, params);
const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));
const side = (negative) => (negative ? 'negative' : 'positive');

async function holding(reviews) {
  await warehouse.command('TRUNCATE TABLE review_rows');
  await storeRecords(warehouse, 'labeled.reviews', reviews);
  await refreshRollups(warehouse);
}

test('every documented column has a comment, and the dictionary is current', async () => {
  const page = await dictionaryPage(warehouse);
  expect(page.split('\n').filter((line) => line.endsWith('|  |'))).toEqual([]);
  expect(readFileSync(bundledPath('docs/dictionary.md'), 'utf8')).toBe(page);
});

test('sentences never multiply reviews, unscored is not neutral, and undated records have no week', async () => {
  const twice = [
    ['quiz', 'negative'],
    ['quiz', 'positive'],
    ['quiz', 'neutral'],
    [null, 'unscored'],
  ];
  await holding([
    review(1, twice, { rating: 1, created_at: Date.UTC(2026, 0, 11, 23, 59) }),
    review(2, [['quiz', 'positive']]),
    review(3, [], { rating: 5 }),
  ]);
  expect(
    await query(
      'SELECT week, reviews, sentences, neutral, negative_share FROM topic_sentiment_weekly ORDER BY week',
    ),
  ).toEqual([
    { week: '2026-01-05', reviews: 1, sentences: 3, neutral: 1, negative_share: 0.3333 },
    { week: null, reviews: 1, sentences: 1, neutral: 0, negative_share: 0 },
  ]);
  expect(await query('SELECT * FROM course_health')).toMatchObject([
    {
      reviews: 3,
      mean_rating: 3,
      scored_sentences: 4,
      negative_share: 0.25,
      confusion_share: null,
      mean_mastery: null,
      score: null,
    },
  ]);
  expect(await refreshRollups(warehouse)).toBe(0);
});

test("the analyst role's statements parse, and leave the views working", async () => {
  const statements = [];
  await grantAnalystRole({ command: async (sql) => statements.push(sql) });
  for (const sql of statements)
    await (sql.startsWith('ALTER')
      ? warehouse.command(sql)
      : query('SELECT formatQuery({sql:String})', { sql }));
  expect(statements.join()).not.toMatch(/_rows|pseudonym_keys/);
  expect(await query("SELECT count() AS rows FROM mastery_as_of(moment = '2026-01-01')")).toEqual([
    { rows: 0 },
  ]);
});

test('the catalogue joins the ids that sources use', async () => {
  await holding(
    ['sql', 'SQL-101', 'art'].map((course) =>
      review(1, [['quiz', 'positive']], { course, discipline: 'given' }),
    ),
  );
  await setCatalogue(warehouse, [
    { org_id: '', course_id: 'sql', title: 'Databases', discipline: 'Computing', aliases: ['SQL-101'] },
  ]);
  await refreshRollups(warehouse);
  expect(await query('SELECT title, reviews FROM course_health ORDER BY reviews')).toEqual([
    { title: 'art', reviews: 1 },
    { title: 'Databases', reviews: 2 },
  ]);
  expect(await query('SELECT discipline, reviews FROM topics_by_discipline ORDER BY reviews')).toEqual([
    { discipline: 'given', reviews: 1 },
    { discipline: 'Computing', reviews: 2 },
  ]);
});

describe('the statistics', () => {
  const analysis = (by = 'review') => compareRatingGroups(query, by, scopeOf());
  const within = (value) =>
    JSON.parse(value, (_, each) => (typeof each === 'number' ? expect.closeTo(each, 7) : each));

  test('match statsmodels and SciPy, by either rating', async () => {
    const counts = (i) => [1 + (i % 3), ((i * i) % 4) + Number(i < 20 && i % 5 < 2), ((i * i) % 7) >> 1];
    const sentences = (i) =>
      counts(i).flatMap((count, topic) => times(count, () => ['abc'[topic], 'neutral']));
    await holding([
      ...times(60, (i) => review(i, sentences(i), i < 20 ? { course: 'low', rating: 2 } : { rating: 4 })),
      review('no comment', [], { rating: 5 }),
    ]);
    const expected = within(readFileSync(bundledPath('test/fixtures/rating-groups.json'), 'utf8'));
    expect([await analysis(), await analysis('course')]).toEqual([expected, expected]);
  });

  test.each([
    ['one low rating', (i) => ['a', i === 0]],
    ['one topic', (i) => ['a', i < 3]],
    ['topics that separate the groups', (i) => ['ab'[Number(i < 3)], i < 3]],
    ['one sentence in each review', (i) => ['abc'[i % 3], i < 4]],
  ])('give a message, and never NaN, for %s', async (_, make) => {
    await holding(
      times(9, make).map(([topic, low], i) => review(i, [[topic, 'neutral']], { rating: low ? 1 : 5 })),
    );
    const text = JSON.stringify(await analysis());
    expect([text.includes('"message"'), text.includes('null')]).toEqual([true, false]);
  });
});

describe('trends', () => {
  const run = (course, at, count, negative) =>
    times(count, (i) =>
      review(`${at}-${i}`, [['quiz', side(i < negative)]], { course, created_at: week(at) }),
    );

  test("have SciPy's exact p and statsmodels' interval", async () => {
    await holding([
      ...run('up', 0, 40, 6),
      ...run('up', 1, 20, 14),
      ...run('down', 0, 40, 6),
      ...run('down', 1, 20, 2),
    ]);
    expect(await query('SELECT * FROM topic_trends ORDER BY p_value')).toMatchObject([
      {
        course_id: 'up',
        since: '2026-01-12',
        rise: 0.55,
        rise_low: 0.2897,
        rise_high: 0.7237,
        p_value: expect.closeTo(3.80337489528e-5, 10),
        p_adjusted: expect.closeTo(7.60674979056e-5, 10),
        flagged: true,
      },
      { course_id: 'down', p_value: expect.closeTo(0.824211592007, 7), flagged: false },
    ]);
  });

  test('flag none of sixty steady courses, though some look significant alone', async () => {
    const random = randomLcg(1);
    await holding(
      times(60 * 12 * 6, (i) =>
        review(i, [['quiz', side(random() < 0.2)]], {
          course: `c${i % 60}`,
          created_at: week(Math.floor(i / 360)),
        }),
      ),
    );
    const [{ alone, flags }] = await query(
      'SELECT countIf(p_value < 0.05) AS alone, countIf(flagged) AS flags FROM topic_trends',
    );
    expect([alone > 0, flags]).toEqual([true, 0]);
  });
});

test('the fuzzy score matches an example worked in NumPy, with and without a criterion', async () => {
  await setWeights(warehouse, {
    assessment: 0.64832901,
    forum_confusion: 0.22965079,
    learning_progress: 0.12202019,
  });
  await warehouse.command(
    "INSERT INTO post_rows (id, course_id, confusion, created_at) SELECT toString(number), 'course', number = 0, '2026-01-06' FROM numbers(10)",
  );
  await warehouse.command(
    "INSERT INTO attempt_rows (id, course_id, mastery) SELECT toString(number), 'course', [('s', 0.3, 1)] FROM numbers(5)",
  );
  // The values are 0.725, 0.9 and 0.3. The attempts are undated, and the other topic has no weight.
  await holding(
    times(40, (i) =>
      review(
        i,
        [
          ['assessment', side(i < 11)],
          ['other', 'negative'],
        ],
        { created_at: week(0) },
      ),
    ),
  );
  const dated = { score: 76.1, grade: 'good', memberships: [0.1744, 0.4564, 0.3692, 0, 0], coverage: 0.878 };
  expect(await query('SELECT * FROM course_scores ORDER BY period')).toMatchObject([
    {
      period: 'all',
      period_start: null,
      score: 69.26,
      grade: 'fair',
      memberships: [0.1531, 0.4007, 0.3242, 0, 0.122],
      coverage: 1,
    },
    { period: 'month', period_start: '2026-01-01', ...dated },
    { period: 'week', period_start: '2026-01-05', ...dated },
  ]);
});

test('collaborative filtering predicts by taste, and a complaint from a likely admirer counts for more', async () => {
  // Even learners like proofs and algebra, and odd ones dislike both.
  const tastes = ['proofs', 'algebra'].flatMap((course) =>
    times(20, (i) => review(i, [['overall_evaluation', side(i % 2)]], { course, author_id: `l${i}` })),
  );
  const others = ['fan', 'foe', 'new fan', 'new foe'].map((author_id, i) =>
    review(author_id, [['overall_evaluation', side(i % 2)]], { course: 'proofs', author_id }),
  );
  const complaints = [
    ['fan', 'quiz'],
    ['foe', 'audio'],
  ].map(([author_id, topic]) =>
    review(author_id, [[topic, 'negative', `Bad ${topic}.`]], { course: 'algebra', author_id }),
  );
  await holding([...tastes, ...others, ...complaints]);
  expect(
    await query(
      'SELECT learner_id, course_id, round(predicted_score) AS score FROM predicted_preferences ORDER BY ALL',
    ),
  ).toEqual([
    { learner_id: 'new fan', course_id: 'algebra', score: 1 },
    { learner_id: 'new foe', course_id: 'algebra', score: -1 },
  ]);
  expect(
    await query('SELECT topic, sentences, priority > 1 AS raised FROM course_advice ORDER BY rank'),
  ).toEqual([
    { topic: 'quiz', sentences: ['Bad quiz.'], raised: 1 },
    { topic: 'audio', sentences: ['Bad audio.'], raised: 0 },
  ]);
});

test('under a stream of writes the rollups are refreshed in turn, and a reader gets them all', async () => {
  await holding([]);
  const refresher = new Refresher(warehouse);
  const stream = setInterval(() => refresher.touch(), 20);
  const counted = async (rollup) => (await query(`SELECT count() AS rows FROM ${rollup}`))[0].rows > 0;
  try {
    await storeRecords(warehouse, 'labeled.reviews', [
      review('streamed', [['instructor', 'positive']], { course: 'streamed' }),
    ]);
    while (!(await counted('review_cells'))) await setTimeout(100);
    while (!(await counted("course_health WHERE course_id = 'streamed'"))) await refresher.catchUp();
    expect(await query('SELECT DISTINCT course_id FROM topic_cells')).toEqual([{ course_id: 'streamed' }]);
  } finally {
    clearInterval(stream);
    await refresher.close();
  }
});
