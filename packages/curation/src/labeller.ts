import { sum } from 'd3-array';
import { bundledPath, type Course } from '@coursepulse/core';
import type { LabeledPost } from '@coursepulse/events';
import { type Classifier, ModelDirectory } from '@coursepulse/inference';
import { type Heads, type Unlabelled, withScores } from '@coursepulse/sentiment/documents';
import { type Belief, beliefOf, type Dimensions, dimensionsOf, voiceOf } from './belief.js';
import type { Endpoint } from './endpoint.js';
import { termsOf } from './features.js';
import { fuse } from './fusion.js';
import { ForumModel, fused } from './model.js';
import { type ByDimension, CLASSES, mapDimensions, URGENT_LEVEL, type Voice } from './names.js';
import { analyse } from './prompts.js';
import { isStaff } from './roles.js';
import { fusedSentiment, scoredSentiment, type Sentiment, taughtSentiment } from './sentiment.js';

/** An endpoint's evidence counts half until `train post` has measured it. */
const UNMEASURED_WEIGHT = 0.5;

const OUTPUTS: ByDimension<string> = { sentiment: 'post_sentiment', urgency_1_7: 'urgency_level' };

/** A post that has its sentiment. */
export type Post = Omit<Unlabelled, 'kind' | 'sentences'> &
  Sentiment & { context: Course; author_role: string };

export interface Judged {
  /** Undefined for a post that cannot be read. */
  belief?: Belief;
  labels: Dimensions & Sentiment & Pick<LabeledPost, 'second_voice' | 'forum_model'>;
  /** The threshold of the model that judged it. */
  referBelow: number;
}

/** The encoder has two outputs on urgency, and speaks with their mean. */
export function encoderVoice(heads: Heads): Voice {
  const voice = mapDimensions<readonly string[], Float64Array>(CLASSES, (classes, name) => {
    const head = heads[OUTPUTS[name] ?? name];
    return head && Float64Array.from(classes, (label) => head[label] ?? 0);
  });
  const urgent = (voice.urgency![1]! + sum(voice.urgency_1_7!.subarray(URGENT_LEVEL - 1))) / 2;
  return { ...voice, urgency: Float64Array.of(1 - urgent, urgent) };
}

/** Gives posts their dimensions: the bundled chain fused with the encoder, then a course's own chain, then an endpoint. */
export class ForumLabeller {
  private readonly bundled: ForumModel;

  /** `encoder` is the bundled one. It only runs for posts that come without its scores. */
  constructor(
    private readonly encoder: Classifier,
    private readonly ownModel: (course: Course) => ForumModel | undefined = () => undefined,
    private readonly endpoint?: Endpoint,
  ) {
    const directory = ModelDirectory.read(bundledPath('models', 'forum'));
    this.bundled = new ForumModel(directory);
    const wanted = this.bundled.manifest.encoder;
    if (wanted !== encoder.networkVersion)
      throw directory.fault(`it was made for the encoder ${wanted}, and not for ${encoder.networkVersion}`);
  }

  /** `binary` rules neutral sentiment out. */
  async judge(posts: readonly Post[], binary = false): Promise<Judged[]> {
    const encoded = await withScores(
      this.encoder,
      posts.map((post) => ({ ...post, kind: 'post', sentences: [] })),
    );
    return Promise.all(encoded.map((post) => this.judgeOne(post, post.scores[0], binary)));
  }

  private async judgeOne(post: Post, heads: Heads | undefined, binary: boolean): Promise<Judged> {
    const own = this.ownModel(post.context);
    const { referBelow } = (own ?? this.bundled).manifest;
    const staff = isStaff(post.author_role);
    let forum_model = own ? `${this.bundled.version}+${own.version}` : this.bundled.version;
    if (!heads?.question) {
      const unscored = { ...scoredSentiment(post), ...dimensionsOf(undefined, staff) };
      return { referBelow, labels: { ...unscored, second_voice: '', forum_model } };
    }

    const [terms, taught] = [termsOf(post.text), taughtSentiment(post)];
    const bundled = { ...this.bundled.revise(beliefOf(encoderVoice(heads)), terms), ...taught };
    const offline = own?.revise(bundled, terms) ?? bundled;
    const said = this.endpoint && (await analyse(this.endpoint, post.text));
    const belief = said ? this.withEndpoint(offline, said, own) : offline;
    if (said) forum_model += `+${this.endpoint.model}`;

    const sentiment =
      belief.sentiment === taught.sentiment
        ? scoredSentiment(post)
        : fusedSentiment(post, belief.sentiment!, forum_model, binary);
    const second_voice = said ? 'endpoint' : this.endpoint ? 'endpoint_failed' : 'encoder';
    const labels = { ...sentiment, ...dimensionsOf(belief, staff), second_voice, forum_model };
    return { belief, referBelow, labels };
  }

  private withEndpoint(offline: Belief, said: Voice, own?: ForumModel): Belief {
    const weights = { local: 1, second: UNMEASURED_WEIGHT };
    const assumed = mapDimensions(offline, (estimate, name) => ({
      ...estimate,
      probabilities: fuse(
        { rule: 'product', prior: [...estimate.prior], weights },
        { local: estimate.probabilities, second: said[name]! },
      ),
    }));
    const measured = own?.manifest.endpoint;
    return {
      ...assumed,
      ...(measured &&
        measured.model === this.endpoint?.model &&
        fused(measured.stage, voiceOf(offline), said)),
    };
  }
}
