import type { Classifier, ModelDirectory, Text } from '@coursepulse/inference';
import { ENGLISH } from '@coursepulse/text';
import { Bundle, type Encoded, judgeSome, readBundle, type Verdicts } from './bundle.js';
import { documentOf, type Unlabelled, withScores } from './encoded.js';
import { Ensemble, type Heard, type Verdict } from './ensemble.js';
import { labelOf, type SentimentLabel } from './labels.js';
import { loadSentiment } from './model-format.js';
import type { Unit } from './names.js';
import { keywordFilter, tweetLabel, type TweetLabel } from './tweets.js';

/** The one ensemble of a user's model, and the voice by which it hears the bundled ones. */
export const [OWN, BUNDLED] = ['own', 'bundled'];
/** The name of every model that `train sentiment` makes. */
export const TAUGHT = 'sentiment';

/** Whether a label's `sentiment_model` names a user's model, and not the bundle alone. */
export function isTaught(version: string): boolean {
  return version.startsWith(`${TAUGHT}-`);
}

/** What a store changes. */
export interface Customs {
  models: Partial<Record<Unit, ModelDirectory>>;
  keywords: string[];
}

interface WholeLabels {
  whole: SentimentLabel & { sentiment_model: string };
  /** Only for a tweet. */
  tweet?: TweetLabel;
}

export interface Labels extends WholeLabels {
  sentences: SentimentLabel[];
  sentence_model: string;
}

interface OwnModel {
  ensemble: Ensemble;
  version: string;
  /** It gives the bundled ensembles no say. */
  alone: boolean;
}

type Own = Partial<Record<string, OwnModel>>;

async function openOwn(trained: ModelDirectory, bundled: string, threads: number): Promise<OwnModel> {
  const { name, ensembles } = loadSentiment(trained);
  const ensemble = ensembles[OWN]!;
  return {
    ensemble: await Ensemble.open(ensemble, threads),
    alone: !ensemble.pool,
    version: `${name}-${trained.digest}${ensemble.pool ? `+${bundled}` : ''}`,
  };
}

function heardBy({ alone }: OwnModel, { text, language }: Text, verdict?: Verdict): Heard | undefined {
  if (alone) return language === ENGLISH ? { text, voices: {} } : undefined;
  return verdict && { text, voices: { [BUNDLED]: verdict.probabilities } };
}

/** Gives documents their sentiment, from their text alone. */
export class SentimentLabeller {
  private constructor(
    private readonly encoder: Classifier,
    private readonly bundle: Bundle,
    private readonly version: string,
    private readonly own: Own,
    private readonly wanted: (text: string) => boolean,
  ) {}

  /** `encoder` is the bundled one. It only runs for documents that come without its scores. */
  static async open(
    encoder: Classifier,
    { models, keywords }: Customs = { models: {}, keywords: [] },
  ): Promise<SentimentLabeller> {
    const directory = readBundle();
    const bundled = loadSentiment(directory);
    if (bundled.encoder !== encoder.version) {
      throw directory.fault(`it was made for the encoder ${bundled.encoder}, and not for ${encoder.version}`);
    }
    const version = `${bundled.name}-${directory.digest}`;
    const own: Own = {};
    // One model may serve both reviews and their sentences.
    const opened = new Map<string, OwnModel>();
    for (const [unit, trained] of Object.entries(models)) {
      const model = opened.get(trained.digest) ?? (await openOwn(trained, version, encoder.threads));
      opened.set(trained.digest, model);
      own[unit] = model;
    }
    return new SentimentLabeller(
      encoder,
      new Bundle(bundled.ensembles),
      version,
      own,
      keywordFilter(keywords),
    );
  }

  async label(documents: readonly Unlabelled[], binary = false): Promise<Labels[]> {
    const encoded = await this.encode(documents, this.isSpared('sentence'));
    const verdicts = await this.judge(encoded, binary);
    await this.reviseSentences(encoded, verdicts);
    return encoded.map((document, i) => ({
      ...this.wholeOf(document, verdicts[i]!, binary),
      sentences: verdicts[i]!.sentences.map((verdict) => labelOf(verdict, binary)),
      sentence_model: this.versionOf('sentence'),
    }));
  }

  /** As `label`, for texts of one kind whose sentences need no labels. */
  async labelWholes(kind: string, texts: readonly Text[], binary = false): Promise<WholeLabels[]> {
    const encoded = this.isSpared(kind)
      ? texts.map(({ text, language }) => ({ kind, text, language, sentences: [], scores: [] }))
      : await withScores(
          this.encoder,
          texts.map((text) => documentOf(kind, text)),
        );
    const verdicts = await this.judge(encoded, binary);
    return encoded.map((document, i) => this.wholeOf(document, verdicts[i]!, binary));
  }

  /** Each document's verdict as a whole, unrounded. */
  async verdicts(documents: readonly Unlabelled[], binary = false): Promise<(Verdict | undefined)[]> {
    return (await this.judge(await this.encode(documents, true), binary)).map(({ whole }) => whole);
  }

  async close(): Promise<void> {
    for (const model of new Set(Object.values(this.own))) await model?.ensemble.close();
  }

  private versionOf(unit: string): string {
    return this.own[unit]?.version ?? this.version;
  }

  private wholeOf(
    { kind, text, scores }: Encoded,
    { whole, relevance }: Verdicts,
    binary: boolean,
  ): WholeLabels {
    return {
      whole: Object.assign(labelOf(whole, binary), {
        sentiment_model: this.versionOf(kind),
      }),
      tweet: kind === 'tweet' ? tweetLabel(text, scores[0]!, relevance, this.wanted) : undefined,
    };
  }

  /** Whether the bundle has no say on a whole text of this kind. A tweet's relevance always needs it. */
  private isSpared(kind: string): boolean {
    return kind !== 'tweet' && Boolean(this.own[kind]?.alone);
  }

  /** Runs the encoder only where the bundle has a say, on a document or on its sentences. */
  private async encode(documents: readonly Unlabelled[], sentencesSpared: boolean): Promise<Encoded[]> {
    const spared = ({ kind }: Unlabelled): boolean =>
      this.isSpared(kind) && (kind !== 'review' || sentencesSpared);
    const scored = await withScores(
      this.encoder,
      documents.filter((document) => !spared(document)),
    );
    let next = 0;
    return documents.map((document) => (spared(document) ? { ...document, scores: [] } : scored[next++]!));
  }

  private async judge(documents: Encoded[], binary: boolean): Promise<Verdicts[]> {
    // A user's review model was fitted to the plain verdicts.
    const verdicts = await this.bundle.judge(documents, binary && !this.own.review);
    for (const [unit, model] of Object.entries(this.own)) {
      if (unit === 'sentence') continue;
      const texts = documents.map((document, i) =>
        document.kind === unit ? heardBy(model!, document, verdicts[i]!.whole) : undefined,
      );
      (await judgeSome(model!.ensemble, texts)).forEach(
        (revised, i) => (verdicts[i]!.whole = revised ?? verdicts[i]!.whole),
      );
    }
    return verdicts;
  }

  private async reviseSentences(documents: Encoded[], verdicts: Verdicts[]): Promise<void> {
    const model = this.own.sentence;
    if (!model) return;
    const texts = documents.flatMap(({ sentences }, i) =>
      sentences.map((sentence, at) => heardBy(model, sentence, verdicts[i]!.sentences[at])),
    );
    const revised = await judgeSome(model.ensemble, texts);
    let next = 0;
    for (const each of verdicts) each.sentences = revised.slice(next, (next += each.sentences.length));
  }
}
