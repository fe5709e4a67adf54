import { type Draft, type Judged } from '@coursepulse/curation';
import type { ForumIntervention, LabeledPost, ScoredPost } from '@coursepulse/events';
import type { Worker } from '@coursepulse/stream';
import type { ActiveForum } from '../forum.js';
import { BUNDLED_GENERATION, stamped } from '../generations.js';
import { labelled } from '../keys.js';
import type { Webhook } from '../webhook.js';

const WITHDRAWN: Draft = { action: '', reason: '', reply: '', sources: [], related: [] };

function withLabels(post: ScoredPost, { labels }: Judged, generation: number): LabeledPost {
  const { context, post_id, author_id, created_at, text, language } = post;
  const { discipline, thread_id, parent_id, author_role } = post;
  const written = { context, post_id, author_id, created_at, text, language };
  const placed = { discipline, thread_id, parent_id, author_role };
  return { envelope: stamped(post.envelope, generation), ...written, ...placed, ...labels };
}

/** A post that needs nothing withdraws its intervention, unless this is its first version and so had none. */
function interventionOf(post: LabeledPost, draft: Draft | undefined): ForumIntervention[] {
  const { envelope, context, post_id, thread_id, created_at, priority, forum_confidence: confidence } = post;
  const first = envelope.version.revision === 1 && envelope.version.generation === 2 * BUNDLED_GENERATION;
  if (!draft && first) return [];
  const about = { context, post_id, thread_id, created_at, priority, confidence };
  return [{ envelope: { ...envelope, deleted: !draft }, ...about, ...(draft ?? WITHDRAWN) }];
}

/** Labels each post, and drafts a reply or a referral for those that need one. It keeps no state: threads are views. */
export function forumCurator(forum: ActiveForum, webhook?: Webhook): Worker<'text.posts'> {
  return {
    name: 'forum-curator',
    inputs: ['text.posts'],
    batchSize: forum.usesEndpoint ? 50 : 1_000,
    async process(batch) {
      const scored = batch.map(({ value }) => value);
      const judged = await forum.labeller.judge(scored);
      const posts = scored.map((post, i) => withLabels(post, judged[i]!, forum.generation(post.context)));
      const drafts = await forum.drafter.draft(
        posts.map((post, i) => ({
          post,
          referBelow: forum.referBelow ?? judged[i]!.referBelow,
          shelves: forum.shelves(post.context),
        })),
      );
      const interventions = posts.flatMap((post, i) => interventionOf(post, drafts[i]));
      // Before the posts are published, so that a stored post is one that the webhook has had its chance at.
      const refused = await webhook?.deliver(interventions);
      return {
        // Drafts go first: a run that is repeated passes over every post that is stored.
        outputs: [
          ...interventions.map((value) => labelled('forum.interventions', value)),
          ...posts.map((value) => labelled('labeled.posts', value)),
        ],
        rejections: batch.flatMap((of) => {
          const reason = refused?.get(of.value.envelope.id);
          return reason ? [{ of, reason }] : [];
        }),
      };
    },
  };
}
