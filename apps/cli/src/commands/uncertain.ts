import Papa from 'papaparse';
import { UserError } from '@coursepulse/core';
import type { Unit } from '@coursepulse/sentiment/names';
import type { StoreOptions } from '../options.js';
import { note, print } from '../output.js';
import { absentFolder, locate, withWarehouse } from '../store.js';

const SOURCES: Record<Unit, string> = {
  review: 'review_id AS id, * FROM reviews',
  sentence: 'review_id AS id, * FROM review_sentences',
  tweet: 'tweet_id AS id, * FROM tweets WHERE relevant IS NULL OR relevant',
  post: 'post_id AS id, * FROM posts',
};

/** Prints CSV whose empty `sentiment` column is for a person to fill in, and `train sentiment` to read. */
export default async function uncertain(
  unit: Unit,
  options: StoreOptions & { limit: number },
): Promise<void> {
  const absent = absentFolder(options);
  if (absent) throw new UserError(`${absent} holds no data yet. \`coursepulse run\` fills it.`);
  const rows = await withWarehouse(locate(options), 'read', (warehouse) =>
    warehouse.query<Record<string, string | number>>(
      `SELECT id, course_id, text, sentiment AS suggested, sentiment_confidence AS confidence FROM (SELECT ${SOURCES[unit]})
       WHERE confidence IS NOT NULL ORDER BY confidence, text, id LIMIT 1 BY text LIMIT {limit:UInt32}`,
      { limit: options.limit },
    ),
  );
  if (rows.length === 0) note(`The store has no scored ${unit}s.`);
  const fields = ['id', 'course_id', 'text', 'sentiment', 'suggested', 'confidence'];
  // The byte-order mark makes Excel read UTF-8, and a leading quote keeps a cell from being run as a formula.
  await print([
    `\uFEFF${Papa.unparse({ fields, data: rows }, { escapeFormulae: /^[=+\-@\t\r]/, newline: '\n' }).trimEnd()}`,
  ]);
}
