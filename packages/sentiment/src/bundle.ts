import { bundledPath } from '@coursepulse/core';
import { ModelDirectory } from '@coursepulse/inference';
import { ENGLISH } from '@coursepulse/text';
import type { Document, Heads } from './encoded.js';
import { Ensemble, type Heard, type TrainedEnsemble, type Verdict } from './ensemble.js';
import { swayedByFaces } from './faces.js';
import { encoderVoice, sentenceVoices } from './voices.js';

/** The bundled ensembles but the review's, and the encoder's output that leads each. */
export const LEADING_OUTPUTS = {
  sentence: 'sentiment',
  tweet: 'tweet_sentiment',
  stance: 'stance',
  relevance: 'relevant',
  post: 'post_sentiment',
};

export interface Encoded extends Document {
  scores: Heads[];
}

/** Undefined for what is unscored. */
export interface Verdicts {
  whole?: Verdict;
  sentences: (Verdict | undefined)[];
  /** The probability that a tweet is relevant. */
  relevance?: number;
}

export function readBundle(): ModelDirectory {
  return ModelDirectory.read(bundledPath('models', 'sentiment'));
}

/** Judges those texts that are there, and keeps their places. */
export async function judgeSome(
  ensemble: Ensemble | undefined,
  texts: readonly (Heard | undefined)[],
): Promise<(Verdict | undefined)[]> {
  const verdicts = (await ensemble?.judge(texts.filter((text) => text !== undefined))) ?? [];
  let next = 0;
  return texts.map((text) => text && verdicts[next++]);
}

/** A tweet on education gets its stance, and any other its tone. One that may be either gets a blend. */
function blended(stance: Verdict, tone: Verdict, relevance: number): Verdict {
  const probabilities = stance.probabilities.map(
    (p, k) => relevance * p + (1 - relevance) * tone.probabilities[k]!,
  );
  return { probabilities, votes: (relevance >= 0.5 ? stance : tone).votes };
}

/** Chosen on the calibration split, against reviewers' stars. */
const ODDS_AGAINST_LOW_STARS = 4;

/** The side that a one-sentence review's stars would take. Satisfied reviewers often write only a fact or a small wish. */
function sideOfStars({ probabilities: [complaint = 0], votes }: Verdict): Verdict {
  const negative = complaint / (complaint + ODDS_AGAINST_LOW_STARS * (1 - complaint));
  return { probabilities: Float64Array.of(negative, 0, 1 - negative), votes };
}

/** The ensembles that ship with coursepulse, which turn the encoder's scores into sentiment. */
export class Bundle {
  private readonly opened: Record<string, Promise<Ensemble> | undefined> = {};

  constructor(private readonly trained: Record<string, TrainedEnsemble | undefined>) {}

  async judge(documents: readonly Encoded[], binary = false): Promise<Verdicts[]> {
    const parts = documents.flatMap(({ sentences, scores }) =>
      sentences.map(({ text }, i) => ({ text, heads: scores[i] })),
    );
    const all = (await this.judgeBy('sentence', parts)).map(
      (verdict, i) => verdict && swayedByFaces(verdict, parts[i]!.text),
    );
    let next = 0;
    const sentences = documents.map((document) => all.slice(next, (next += document.sentences.length)));
    const reviews = await this.judgeWith(
      'review',
      documents.map((document, i) => heardOfReview(document, sentences[i]!)),
    );

    const wholes = documents.map(({ text, scores: [heads] }) => ({ text, heads }));
    const [tones, stances, posts] = [
      await this.judgeBy('tweet', wholes),
      await this.judgeBy('stance', wholes),
      await this.judgeBy('post', wholes),
    ];
    const relevances = await this.judgeBy('relevance', wholes);
    return documents.map((document, i) => {
      const tweet = tones[i] && blended(stances[i]!, tones[i], document.scores[0]!.relevant!.yes!);
      const only = document.sentences.length === 1 ? sentences[i]![0] : undefined;
      const onlySentence = only && binary ? sideOfStars(only) : only;
      return {
        whole: reviews[i] ?? onlySentence ?? tweet ?? posts[i],
        sentences: sentences[i]!,
        relevance: relevances[i]?.probabilities[2],
      };
    });
  }

  /** An ensemble is opened when it first has something to judge. */
  private async judgeWith(name: string, texts: (Heard | undefined)[]): Promise<(Verdict | undefined)[]> {
    const trained = texts.some(Boolean) ? this.trained[name] : undefined;
    return judgeSome(trained && (await (this.opened[name] ??= Ensemble.open(trained))), texts);
  }

  /** Judges the texts that have the ensemble's output, which are the readable ones of its kind. */
  private judgeBy(
    name: keyof typeof LEADING_OUTPUTS,
    texts: { text: string; heads?: Heads }[],
  ): Promise<(Verdict | undefined)[]> {
    const output = LEADING_OUTPUTS[name];
    return this.judgeWith(
      name,
      texts.map(({ text, heads }) => heads?.[output] && { text, voices: encoderVoice(heads, output) }),
    );
  }
}

/** What the review ensemble hears. A review of one sentence needs none: it has that sentence's sentiment. */
export function heardOfReview(
  { text, language, sentences }: Document,
  verdicts: readonly (Verdict | undefined)[],
): Heard | undefined {
  if (language !== ENGLISH || sentences.length < 2) return undefined;
  return {
    text,
    voices: sentenceVoices(
      verdicts.filter((verdict) => verdict !== undefined).map(({ probabilities }) => probabilities),
    ),
  };
}
