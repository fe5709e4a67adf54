import { range } from 'd3-array';
import type { Warehouse } from '@coursepulse/warehouse';

const TOPICS =
  "['assessment', 'course_introduction', 'course_quality', 'instructor', 'learner', 'learning_resources', 'overall_evaluation', 'platforms_and_tools', 'process', 'relationship']";
const ROWS_AN_INSERT = 1_000_000;

/** A number from 0 to 1 that depends on `key` and `salt`. */
const draw = (key: string, salt: number | string): string =>
  `(cityHash64(${key}, ${salt}) / 18446744073709551616)`;
/** One of 200. The largest holds 7% of everything. */
const course = (key: string): string => `'course-' || toString(toUInt32(200 * pow(${draw(key, 0)}, 2)))`;
const time = (share: string): string =>
  `toDateTime64('2026-01-05', 3, 'UTC') + toIntervalSecond(toUInt32(${share} * 364 * 86400))`;
const sentiment = (share: string): string =>
  `multiIf(${share} < 0.2, 'negative', ${share} < 0.3, 'neutral', 'positive')`;
const ID = 'lower(hex(sipHash128(number))) AS id';
const TEXT = `${ID}, ${course('number')} AS course_id, ${time(draw('number', 1))} AS created_at, ${sentiment(draw('number', 2))} AS sentiment`;
const LEARNER = 'intDiv(number, 100)';

/** For each table: its rows at full scale, and their columns. */
const TABLES: Record<string, [number, string]> = {
  review_rows: [
    3_333_334,
    `${TEXT}, 1 + cityHash64(number, 3) % 5 AS rating, 'author-' || toString(cityHash64(number, 4) % 2000000) AS author_id,
     repeat('A synthetic sentence of an ordinary length, ' || toString(number) || '. ', 3) AS text, map(sentiment, 0.9) AS sentiment_probabilities,
     arrayMap(i -> (0, 0, 'A synthetic sentence of an ordinary length, ' || toString(number), 'en', ${TOPICS}[1 + cityHash64(number, i) % 10], 0.9, ${sentiment(draw('number', 'i + 5'))}, 0.9), [1, 2, 3]) AS sentences,
     arrayMap(each -> map(each.7, 0.9), sentences) AS sentence_probabilities`,
  ],
  tweet_rows: [
    500_000,
    `${TEXT}, 'A synthetic tweet.' AS text, true AS relevant, [['cost', 'health', 'social'][1 + number % 3]] AS aspects`,
  ],
  post_rows: [
    500_000,
    `${TEXT}, 'A synthetic post.' AS text, toString(number) AS post_id, toString(intDiv(number, 3)) AS thread_id,
     number % 4 = 0 AS question, number % 5 = 1 AS answer, number % 8 = 0 AS confusion, number % 12 = 0 AS urgency`,
  ],
  intervention_rows: [
    125_000,
    `lower(hex(sipHash128(4 * number))) AS id, ${course('4 * number')} AS course_id, 'refer' AS action`,
  ],
  attempt_rows: [
    50_000_000,
    `${ID}, ${course(LEARNER)} AS course_id, lower(hex(sipHash128(${LEARNER}))) AS subject, 'learner-' || toString(${LEARNER}) AS learner_id,
     'cohort-' || toString(${LEARNER} % 4) AS cohort, 1 + number % 100 AS position, ['skill-' || toString(cityHash64(intDiv(number, 10)) % 50)] AS skills,
     skills[1] || '-' || toString(cityHash64(number) % 20) AS exercise_id, round(0.35 + 0.6 * ${draw(LEARNER, 1)}, 4) AS predicted, ${draw('number', 1)} < predicted AS correct,
     ${time(`(0.75 * ${draw(LEARNER, 2)} + position / 400)`)} AS attempted_at, [(skills[1], predicted, 1 + number % 10)] AS mastery`,
  ],
};

/** Writes synthetic labelled rows straight into the tables: at a scale of 1, 10 million sentences and 50 million attempts. */
export async function fillStore(warehouse: Warehouse, scale: number): Promise<void> {
  for (const [table, [rows, columns]] of Object.entries(TABLES)) {
    const names = [...columns.matchAll(/ AS (\w+)/g)].map(([, name]) => name);
    const count = Math.ceil(rows * scale);
    for (const from of range(0, count, ROWS_AN_INSERT))
      await warehouse.command(
        `INSERT INTO ${table} (${names.join()}) SELECT ${columns} FROM numbers(${from}, ${Math.min(ROWS_AN_INSERT, count - from)})`,
      );
  }
}
