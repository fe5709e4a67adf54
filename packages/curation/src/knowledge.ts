import { setImmediate } from 'node:timers/promises';
import { max } from 'd3-array';
import type { Encoder } from '@coursepulse/inference';
import { splitSentences } from '@coursepulse/text';
import type { Entry } from './markdown.js';
import { similarity } from './meaning.js';

/** Posts of one course are alike whatever they ask, and a peer's answer is unchecked, so a thread must be this much nearer. */
const THREAD_HANDICAP = 0.15;
const MAX_QUESTIONS = 4;
/** "Any ideas?" is like too many other things to search by. */
const MIN_QUESTION_WORDS = 4;
const NUMBERED =
  /\b(assignment|chapter|exam|exercise|homework|lab|lecture|lesson|module|part|problem|project|question|quiz|section|task|test|unit|video|week)\s*#?(\d+(?:\.\d+)*)/g;

export type Embedder = Pick<Encoder, 'embed'>;

export interface Match {
  entry: Entry;
  similarity: number;
  /** The similarity, less any handicap. */
  score: number;
}

export interface Asker {
  id: string;
  text: string;
  created_at: number | null;
}

function numbered(text: string): [thing: string, number: string][] {
  return Array.from(text.toLowerCase().matchAll(NUMBERED), ([, thing, number]) => [thing!, number!]);
}

/** To an embedding, quiz 2 and quiz 3 are the same. */
function isAboutAnother(asked: [string, string][], known: [string, string][]): boolean {
  const shared = asked.filter(([thing]) => known.some(([other]) => other === thing));
  return shared.length > 0 && !shared.some((pair) => known.some((other) => other.join() === pair.join()));
}

/** A thread helps only other posts, and only those that came after its answer. */
function isEarlier({ asked_in, answered_at }: Entry, { id, created_at }: Asker): boolean {
  return asked_in !== id && !(answered_at && created_at && answered_at > created_at);
}

/** The whole text, and each question in it, which a greeting or a story would otherwise drown. */
function queriesOf(text: string): string[] {
  const questions = splitSentences(text)
    .map((sentence) => sentence.text)
    .filter((sentence) => sentence.endsWith('?') && sentence.split(/\s+/).length >= MIN_QUESTION_WORDS);
  return [...new Set([text, ...questions.slice(0, MAX_QUESTIONS)])];
}

function keysOf({ kind, title, text }: Entry): string[] {
  return kind === 'thread' ? [title] : [title, `${title}\n${text}`];
}

async function embedGroups(encoder: Embedder, groups: string[][]): Promise<Float32Array[][]> {
  const vectors = await encoder.embed(groups.flat());
  let next = 0;
  return groups.map(({ length }) => vectors.slice(next, (next += length)));
}

/** Entries that are searched by meaning. They are embedded when they are first needed. */
export class Shelf {
  private vectors?: Promise<Float32Array[][]>;
  private readonly numbers: [string, string][][];

  constructor(readonly entries: readonly Entry[]) {
    this.numbers = entries.map(({ kind, title, text }) =>
      numbered(kind === 'thread' ? title : `${title}\n${text}`),
    );
  }

  async matches(encoder: Embedder, asker: Asker, queries: Float32Array[], least: number): Promise<Match[]> {
    const vectors = await (this.vectors ??= embedGroups(encoder, this.entries.map(keysOf)));
    const asked = numbered(asker.text);
    return this.entries.flatMap((entry, i) => {
      const nearest = max(vectors[i]!, (key) => max(queries, (query) => similarity(key, query)))!;
      const score = nearest - (entry.kind === 'thread' ? THREAD_HANDICAP : 0);
      const fits = score >= least && isEarlier(entry, asker) && !isAboutAnother(asked, this.numbers[i]!);
      return fits ? [{ entry, similarity: nearest, score }] : [];
    });
  }
}

/** For each post, the entries on its shelves that score `least` or more, best first. A post with no entries costs nothing. */
export async function search(
  encoder: Embedder,
  posts: readonly (Asker & { shelves: readonly Shelf[] })[],
  least: number,
): Promise<Match[][]> {
  const stocked = posts.map(({ shelves }) => shelves.filter(({ entries }) => entries.length > 0));
  const queries = await embedGroups(
    encoder,
    posts.map(({ text }, i) => (stocked[i]!.length > 0 ? queriesOf(text) : [])),
  );
  const results: Match[][] = [];
  for (const [i, post] of posts.entries()) {
    const found = await Promise.all(
      stocked[i]!.map((shelf) => shelf.matches(encoder, post, queries[i]!, least)),
    );
    results.push(found.flat().sort((a, b) => b.score - a.score));
    // A large shelf takes milliseconds a post, and heartbeats share this thread.
    if (found.length > 0) await setImmediate();
  }
  return results;
}
