import type { Classifier, ModelDirectory, Text } from '@coursepulse/inference';
import { ENGLISH } from '@coursepulse/text';
import { Bundle, type Encoded, judgeSome, readBundle, type Verdicts } from './bundle.js';
import { type Unlabelled, withScores } from './encoded.js';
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

export interface Labels {
  whole: SentimentLabel & { sentiment_model: string };
  sentences: SentimentLabel[];
  sentence_model: string;
  /** Only for a tweet. */
  tweet?: TweetLabel;
}

/** A model that is `alone` gives the bundled ensembles no say. */
type Own = Partial<Record<string, { ensemble: Ensemble; version: string; alone: boolean }>>;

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
    for (const [unit, trained] of Object.entries(models)) {
      const { name, ensembles } = loadSentiment(trained);
      const ensemble = ensembles[OWN]!;
      own[unit] = {
        ensemble: await Ensemble.open(ensemble),
        alone: !ensemble.pool,
        version: `${name}-${trained.digest}${ensemble.pool ? `+${version}` : ''}`,
      };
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
    const encoded = await this.encode(documents);
    const verdicts = await this.judge(encoded, binary);
    const versionOf = (unit: string): string => this.own[unit]?.version ?? this.version;
    return encoded.map(({ kind, text, scores }, i) => ({
      whole: { ...labelOf(verdicts[i]!.whole, binary), sentiment_model: versionOf(kind) },
      sentences: verdicts[i]!.sentences.map((verdict) => labelOf(verdict, binary)),
      sentence_model: versionOf('sentence'),
      tweet: kind === 'tweet' ? tweetLabel(text, scores[0]!, verdicts[i]!.relevance, this.wanted) : undefined,
    }));
  }

  /** Each document's verdict as a whole, unrounded. */
  async verdicts(documents: readonly Unlabelled[], binary = false): Promise<(Verdict | undefined)[]> {
    return (await this.judge(await this.encode(documents), binary)).map(({ whole }) => whole);
  }

  async close(): Promise<void> {
    for (const model of Object.values(this.own)) await model?.ensemble.close();
  }

  /** Spares the encoder a document on which the bundle has no say. A tweet's relevance always needs it. */
  private async encode(documents: readonly Unlabelled[]): Promise<Encoded[]> {
    const spared = ({ kind }: Unlabelled): boolean | undefined =>
      kind !== 'tweet' && this.own[kind]?.alone && (kind !== 'review' || this.own.sentence?.alone);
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
      const heard = ({ text, language }: Text, verdict?: Verdict): Heard | undefined => {
        if (model!.alone) return language === ENGLISH ? { text, voices: {} } : undefined;
        return verdict && { text, voices: { [BUNDLED]: verdict.probabilities } };
      };
      if (unit === 'sentence') {
        const texts = documents.flatMap(({ sentences }, i) =>
          sentences.map((sentence, at) => heard(sentence, verdicts[i]!.sentences[at])),
        );
        const revised = await judgeSome(model!.ensemble, texts);
        let next = 0;
        for (const each of verdicts) each.sentences = revised.slice(next, (next += each.sentences.length));
      } else {
        const texts = documents.map((document, i) =>
          document.kind === unit ? heard(document, verdicts[i]!.whole) : undefined,
        );
        (await judgeSome(model!.ensemble, texts)).forEach(
          (revised, i) => (verdicts[i]!.whole = revised ?? verdicts[i]!.whole),
        );
      }
    }
    return verdicts;
  }
}
