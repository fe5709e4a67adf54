import { UserError } from '@coursepulse/core';
import {
  argmax,
  Classifier,
  Encoder,
  type ModelDirectory,
  onceEach,
  round,
  type Text,
} from '@coursepulse/inference';
import { ENGLISH } from '@coursepulse/text';
import { applyHead, loadHead } from './head.js';

export const TOPIC_OUTPUT = 'topic';

export interface TopicLabel {
  topic: string | null;
  topic_confidence: number | null;
  /** Further topics at or above the model's threshold, likeliest first. */
  other_topics: string[];
}

interface Scorer {
  version: string;
  topics: string[];
  threshold: number;
  probabilities(texts: readonly Text[]): Promise<(Float64Array | undefined)[]>;
  close(): Promise<void>;
}

/** Gives sentences their topics, by a trained network or by a quick head. */
export class TopicModel {
  readonly version: string;
  readonly topics: string[];

  private constructor(private readonly scorer: Scorer) {
    ({ version: this.version, topics: this.topics } = scorer);
  }

  /** The classifier must have a topic output. Closing the model closes it. */
  static of(classifier: Classifier): TopicModel {
    const { outputs, threshold } = classifier.manifest;
    return new TopicModel({
      version: classifier.version,
      topics: outputs.find(({ name }) => name === TOPIC_OUTPUT)!.labels,
      threshold,
      probabilities: async (texts) =>
        (await classifier.readSentences(texts, [TOPIC_OUTPUT])).map((scores) => scores?.[TOPIC_OUTPUT]),
      close: () => classifier.close(),
    });
  }

  static async fromDirectory(directory: ModelDirectory, threads: number): Promise<TopicModel> {
    const classifier = await Classifier.open(directory, threads);
    if (classifier.manifest.outputs.some(({ name }) => name === TOPIC_OUTPUT))
      return TopicModel.of(classifier);
    await classifier.close();
    throw directory.fault('it has no topic output');
  }

  static fromHead(file: Buffer, threads: number): TopicModel {
    const head = loadHead(file);
    const encoder = new Encoder(threads);
    if (head.encoder !== encoder.version) {
      throw new UserError(
        `The topic model was trained on the encoder ${head.encoder}, but models/encoder holds ${encoder.version}. Reinstall coursepulse.`,
      );
    }
    const run = async (texts: string[]): Promise<Float64Array[]> =>
      (await encoder.embed(texts)).map((embedding) => applyHead(head, embedding));
    return new TopicModel({
      ...head,
      probabilities: (texts) => onceEach(texts, [ENGLISH], run),
      close: () => encoder.close(),
    });
  }

  /** Text with no words, or in a language that the model lacks, gets no topic. */
  async classify(texts: readonly Text[]): Promise<TopicLabel[]> {
    return (await this.scorer.probabilities(texts)).map((probabilities) => this.label(probabilities));
  }

  label(probabilities: Float64Array | undefined): TopicLabel {
    if (!probabilities) return { topic: null, topic_confidence: null, other_topics: [] };
    const best = argmax(probabilities);
    const others = [...probabilities.keys()]
      .filter((k) => k !== best && probabilities[k]! >= this.scorer.threshold)
      .sort((a, b) => probabilities[b]! - probabilities[a]!);
    return {
      topic: this.topics[best]!,
      topic_confidence: round(probabilities[best]!),
      other_topics: others.map((k) => this.topics[k]!),
    };
  }

  close(): Promise<void> {
    return this.scorer.close();
  }
}
