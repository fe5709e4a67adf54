import { readSettings } from '@coursepulse/core';
import { Endpoint, ForumLabeller, type Judged } from '@coursepulse/curation';
import type { Classifier } from '@coursepulse/inference';
import type { SentimentLabeller } from '@coursepulse/sentiment';
import { documentOf, withScores } from '@coursepulse/sentiment/documents';
import type { Warehouse } from '@coursepulse/warehouse';
import type { StoreOptions } from './options.js';
import { withSentiment } from './sentiment-model.js';
import type { activeForumModels } from './stored-models.js';
import type { TextRow } from './text-rows.js';

export type Judge = (rows: readonly TextRow[], binary?: boolean) => Promise<Judged[]>;

/** Lends `work` the models that `run` would use on a store. `bundled` leaves out the user's forum models and the endpoint. */
export async function withForum<T>(
  store: StoreOptions,
  work: (judge: Judge, endpoint?: Endpoint) => Promise<T>,
  voices: 'all' | 'bundled' = 'all',
  warmed?: Classifier,
): Promise<T> {
  const endpoint = Endpoint.from(readSettings());
  let trained: Awaited<ReturnType<typeof activeForumModels>> | undefined;
  const readTrained = async (warehouse: Warehouse): Promise<void> => {
    if (voices === 'all') trained = await (await import('./stored-models.js')).activeForumModels(warehouse);
  };
  const lend = (scorer: SentimentLabeller, encoder: Classifier): Promise<T> => {
    const labeller = new ForumLabeller(
      encoder,
      (course) => trained?.(course).model,
      voices === 'all' ? endpoint : undefined,
    );
    const judge: Judge = async (rows, binary) => {
      const documents = await withScores(
        encoder,
        rows.map((row) => documentOf('post', row)),
      );
      const sentiments = await scorer.label(documents, binary);
      const posts = rows.map(({ columns: { org_id = '', course_id = '', author_role = '' } }, i) => ({
        ...documents[i]!,
        ...sentiments[i]!.whole,
        author_role,
        context: { org_id, course_id },
      }));
      return labeller.judge(posts, binary);
    };
    return work(judge, endpoint);
  };
  return withSentiment(store, lend, warmed, readTrained);
}
