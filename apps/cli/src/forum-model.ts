import { readSettings } from '@coursepulse/core';
import { Endpoint, ForumLabeller, type Judged } from '@coursepulse/curation';
import { documentOf, withScores } from '@coursepulse/sentiment/documents';
import type { StoreOptions } from './options.js';
import { bundledEncoder, fromStore, openSentiment } from './sentiment-model.js';
import type { TextRow } from './text-rows.js';

export type Judge = (rows: readonly TextRow[], binary?: boolean) => Promise<Judged[]>;

/** Lends `work` the models that `run` would use on a store. `bundled` leaves out the user's forum models and the endpoint. */
export async function withForum<T>(
  store: StoreOptions,
  work: (judge: Judge, endpoint?: Endpoint) => Promise<T>,
  voices: 'all' | 'bundled' = 'all',
  encoder = bundledEncoder(),
): Promise<T> {
  const endpoint = Endpoint.from(readSettings());
  const { scorer, trained } = await fromStore(store, async (warehouse) => ({
    scorer: await openSentiment(encoder, warehouse),
    trained:
      warehouse && voices === 'all'
        ? await (await import('./stored-models.js')).activeForumModels(warehouse)
        : undefined,
  }));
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
  return work(judge, endpoint).finally(() => Promise.all([scorer.close(), encoder.close()]));
}
