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
  'Where complaints rose most': `
    SELECT course_id, topic, since, negative_before, negative_since, flagged FROM topic_trends ORDER BY p_value LIMIT 3`,
  'Reviews, the forum and exercises, side by side': `
    SELECT course_id, score, mean_rating, negative_share, confusion_share, mean_mastery, learners_at_risk
    FROM course_health ORDER BY score`,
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
    `\nSee it as charts, or ask your own question:\n  npx coursepulse serve --data ${data}\n  npx coursepulse sql --data ${data} "SELECT topic, sentiment, text FROM review_sentences LIMIT 10"`,
  );
}
