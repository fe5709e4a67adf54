import type { ForumIntervention, LabeledPost, Resource } from '@coursepulse/events';
import { round } from '@coursepulse/inference';
import type { Endpoint } from './endpoint.js';
import { type Embedder, type Match, search, type Shelf } from './knowledge.js';
import { respond } from './prompts.js';

const MIN_SIMILARITY = 0.62;
/** An entry that falls this far short of answering may still be worth a look. */
const RELATED_MARGIN = 0.17;
const [MAX_SOURCES, MAX_RELATED, TITLE_LENGTH] = [3, 3, 120];

export type Draft = Pick<ForumIntervention, 'action' | 'reason' | 'reply' | 'sources' | 'related'>;

export interface Situation {
  post: LabeledPost;
  /** A decision that is less sure than this goes to a person. */
  referBelow: number;
  shelves: readonly Shelf[];
}

function resourceOf({ entry: { kind, title, location }, similarity }: Match): Resource {
  const line = title.replace(/\s+/g, ' ');
  const short = line.length > TITLE_LENGTH ? `${line.slice(0, TITLE_LENGTH).toWellFormed()}…` : line;
  return { kind, title: short, location, similarity: round(similarity) };
}

/** One for each location that is not among `used`. */
function resourcesOf(matches: readonly Match[], used: readonly Resource[] = []): Resource[] {
  const seen = new Set(used.map(({ location }) => location));
  return matches
    .filter(({ entry: { location } }) => !seen.has(location) && seen.add(location))
    .map(resourceOf);
}

function listed(heading: string, resources: Resource[]): string {
  const lines = resources.map(
    ({ kind, title, location }) => `\n- ${title} (${kind === 'thread' ? 'post ' : ''}${location})`,
  );
  return lines.length > 0 ? `\n\n${heading}:${lines.join('')}` : '';
}

/** Why a post must go to a person whatever the knowledge base holds, if it must. */
function doubtAbout({ post, referBelow }: Situation): string | undefined {
  if (post.forum_confidence === null) return /\p{L}/u.test(post.text) ? 'unscored' : undefined;
  return post.forum_confidence < referBelow ? 'low_confidence' : undefined;
}

/** Steps 6 to 10 of the paper's Algorithm 1. A draft depends only on its post, the models and the shelves. */
export class Drafter {
  /** With an `endpoint`, replies are written from the best matches. Otherwise the best is quoted. */
  constructor(
    private readonly encoder: Embedder,
    private readonly endpoint?: Endpoint,
    private readonly minSimilarity = MIN_SIMILARITY,
  ) {}

  /** Undefined for a post that needs nothing. */
  async draft(situations: readonly Situation[]): Promise<(Draft | undefined)[]> {
    const due = situations.filter(
      (each) => !each.post.from_staff && (each.post.needs_response || doubtAbout(each)),
    );
    const askers = due.map(({ post: { envelope, text, created_at, question }, shelves }) => ({
      id: envelope.id,
      text,
      created_at,
      shelves: question === null ? [] : shelves,
    }));
    const matches = await search(this.encoder, askers, this.minSimilarity - RELATED_MARGIN);
    const drafts = new Map(due.map((situation, i) => [situation, this.draftOne(situation, matches[i]!)]));
    return Promise.all(situations.map(async (situation) => drafts.get(situation)));
  }

  private async draftOne(situation: Situation, matches: Match[]): Promise<Draft> {
    const { post } = situation;
    const related = (used: Resource[]): Resource[] => resourcesOf(matches, used).slice(0, MAX_RELATED);
    const refer = (reason: string): Draft => ({
      action: 'refer',
      reason,
      reply: '',
      sources: [],
      related: related([]),
    });
    const doubt = doubtAbout(situation);
    if (doubt) return refer(doubt);

    const good = matches.filter(({ score }) => score >= this.minSimilarity).slice(0, MAX_SOURCES);
    const written =
      good.length === 0
        ? null
        : this.endpoint &&
          (await respond(
            this.endpoint,
            post.text,
            good.map(({ entry }) => entry),
          ));
    if (written === null) return refer(post.staff_needed ? 'staff_needed' : 'no_match');
    const sources = resourcesOf(written ? good : good.slice(0, 1));
    const others = related(sources);
    const reply = (written ?? good[0]!.entry.text) + listed('Sources', sources) + listed('See also', others);
    return { action: 'reply', reason: written ? 'generated' : 'retrieved', reply, sources, related: others };
  }
}
