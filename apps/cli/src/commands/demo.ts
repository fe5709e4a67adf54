import { text } from 'node:stream/consumers';
import { bundledPath } from '@coursepulse/core';
import { KINDS } from '@coursepulse/events';
import { note, print } from '../output.js';
import { withWarehouse } from '../store.js';
import run from './run.js';

const FINDINGS: Record<string, string> = {
  'What reviewers write about': `
    SELECT topic, count() AS sentences,
      round(100 * avg(sentiment = 'positive')) AS positive_pct, round(100 * avg(sentiment = 'negative')) AS negative_pct
    FROM review_sentences WHERE topic IS NOT NULL AND sentiment != 'unscored'
    GROUP BY topic ORDER BY sentences DESC LIMIT 6`,
  'Where complaints rose most, from the first half of the term to the second': `
    WITH created_at >= (SELECT median(created_at) FROM reviews) AS late
    SELECT course_id, topic, count() AS sentences,
      round(100 * avgIf(sentiment = 'negative', NOT late)) AS negative_pct_before,
      round(100 * avgIf(sentiment = 'negative', late)) AS negative_pct_after
    FROM review_sentences WHERE topic IS NOT NULL AND sentiment != 'unscored'
    GROUP BY course_id, topic HAVING least(countIf(late), countIf(NOT late)) >= 10
    ORDER BY negative_pct_after - negative_pct_before DESC, course_id, topic LIMIT 3`,
  'The same courses in tweets, the forum and exercises': `
    SELECT course_id, negative_tweets_pct, negative_posts_pct, mean_mastery, weakest_skill
    FROM (SELECT course_id, round(100 * avg(sentiment = 'negative')) AS negative_tweets_pct FROM tweets WHERE relevant GROUP BY course_id) AS t
    JOIN (SELECT course_id, round(100 * avg(sentiment = 'negative')) AS negative_posts_pct FROM posts GROUP BY course_id) AS p USING course_id
    JOIN (
      SELECT course_id, round(avg(level), 2) AS mean_mastery, argMin(skill, level) AS weakest_skill
      FROM (SELECT course_id, skill, avg(mastery) AS level FROM mastery GROUP BY course_id, skill) GROUP BY course_id
    ) AS m USING course_id
    ORDER BY course_id`,
};

export default async function demo({ data }: { data: string }): Promise<void> {
  note(
    'Running the synthetic sample: one term of reviews, tweets, forum posts and attempts for three courses.',
  );
  await run({
    data,
    ...Object.fromEntries(KINDS.map((kind) => [`${kind}s`, [bundledPath('samples', `${kind}s.csv`)]])),
  });
  await withWarehouse({ folder: data }, 'read', async (warehouse) => {
    for (const [title, query] of Object.entries(FINDINGS)) {
      await print(['', title, (await text(await warehouse.exec(query, 'PrettyCompactNoEscapes'))).trimEnd()]);
    }
  });
  note(
    `\nAsk your own question:\n  npx coursepulse sql --data ${data} "SELECT topic, sentiment, text FROM review_sentences LIMIT 10"`,
  );
}
