import type { Classifier, Output, Scores, Text } from '@coursepulse/inference';
import { sentencesOf, withoutCode } from '@coursepulse/text';

/** A review, tweet or post. Only a review has sentences. */
export interface Document extends Text {
  kind: string;
  sentences: Text[];
}

/** The encoder's probabilities for one text, by output and then by label. Empty if it could not read the text. */
export type Heads = Record<string, Record<string, number>>;

/** A document, perhaps with the scores that the topic classifier passed on. */
export type Unlabelled = Document & { scores?: Heads[]; encoder_model?: string };

/** The outputs that later workers use. */
const PASSED_ON: Record<string, RegExp | undefined> = {
  review: /^sentiment$/,
  tweet: /^(?:tweet_sentiment|stance|relevant|aspect_.+)$/,
  post: /^(?:post_sentiment|question|answer|opinion|confusion|staff_needed|urgency.*)$/,
};

/** What the encoder reads of a document: each sentence of a review, or else the whole text. */
export function partsOf(document: Document): Text[] {
  const parts = document.kind === 'review' ? document.sentences : [document];
  return parts.map(({ text, language }) => ({ text: withoutCode(text), language }));
}

/** Gives each document the scores of its parts, which are in `scores` one document after another. */
export function headsOf(
  documents: readonly Document[],
  scores: readonly (Scores | undefined)[],
  outputs: readonly Output[],
): Heads[][] {
  let next = 0;
  return documents.map(({ kind, sentences }) => {
    const wanted = outputs.filter(({ name }) => PASSED_ON[kind]?.test(name));
    return scores.slice(next, (next += kind === 'review' ? sentences.length : 1)).map((part) => {
      const heads: Heads = {};
      for (const { name, labels } of part ? wanted : [])
        heads[name] = Object.fromEntries(labels.map((label, k) => [label, part![name]![k]!]));
      return heads;
    });
  });
}

/** Runs the encoder for the documents that lack its scores, or have another release's, as during an upgrade. */
export async function withScores<T extends Unlabelled>(
  encoder: Classifier,
  documents: readonly T[],
): Promise<(T & Required<Unlabelled>)[]> {
  const stale = documents.filter(({ encoder_model }) => encoder_model !== encoder.version);
  const heads = headsOf(stale, await encoder.read(stale.flatMap(partsOf)), encoder.manifest.outputs);
  const fresh = new Map(stale.map((document, i) => [document, heads[i]]));
  return documents.map((document) => ({
    ...document,
    scores: fresh.get(document) ?? document.scores!,
    encoder_model: encoder.version,
  }));
}

/** A `sentence` is a review that is not split. */
export function documentOf(kind: string, { text, language }: Text): Document {
  if (kind === 'sentence') return { kind: 'review', text, language, sentences: [{ text, language }] };
  return { kind, text, language, sentences: kind === 'review' ? sentencesOf(text, language) : [] };
}
