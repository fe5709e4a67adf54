import type { Classifier, Scores, Text } from '@coursepulse/inference';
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

export const SENTIMENT_OUTPUT = 'sentiment';

/** The outputs that later workers use. */
const PASSED_ON: Record<string, RegExp> = {
  review: /^sentiment$/,
  tweet: /^(?:tweet_sentiment|stance|relevant|aspect_.+)$/,
  post: /^(?:post_sentiment|question|answer|opinion|confusion|staff_needed|urgency.*)$/,
};

export function isReview({ kind }: Document): boolean {
  return kind === 'review';
}

/** What the encoder reads of a document: each sentence of a review, or else the whole text. */
export function partsOf(document: Document): Text[] {
  const parts = isReview(document) ? document.sentences : [document];
  return parts.map(({ text, language }) => ({ text: withoutCode(text), language }));
}

/**
 * Gives each document the scores of its parts. Reviews go through the cascade, and other texts to the encoder itself. A
 * caller that has read the reviews' parts already passes on their scores, one review after another.
 */
export async function headsOf(
  encoder: Classifier,
  documents: readonly Document[],
  read?: readonly (Scores | undefined)[],
): Promise<Heads[][]> {
  const [ofReviews, ofOthers] = await Promise.all([
    read ?? encoder.readSentences(documents.filter(isReview).flatMap(partsOf), [SENTIMENT_OUTPUT]),
    encoder.read(documents.filter((document) => !isReview(document)).flatMap(partsOf)),
  ]);
  const wanted = new Map(
    Object.entries(PASSED_ON).map(([kind, names]) => [
      kind,
      encoder.manifest.outputs.filter(({ name }) => names.test(name)),
    ]),
  );
  let [sentence, other] = [0, 0];
  return documents.map((document) => {
    const parts = isReview(document)
      ? ofReviews.slice(sentence, (sentence += document.sentences.length))
      : [ofOthers[other++]];
    return parts.map((part) => {
      const heads: Heads = {};
      for (const { name, labels } of (part && wanted.get(document.kind)) ?? []) {
        const head: Heads[string] = (heads[name] = {});
        labels.forEach((label, k) => (head[label] = part![name]![k]!));
      }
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
  const heads = await headsOf(encoder, stale);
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
