import { bundledPath, UserError } from '@coursepulse/core';
import { argmax, Classifier, Encoder, ModelDirectory, round } from '@coursepulse/inference';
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
  languages: string[];
  threshold: number;
  probabilities(texts: string[]): Promise<Float64Array[]>;
  close(): Promise<void>;
}

export function bundledFolder(): string {
  return bundledPath('models', 'multitask');
}

/** Gives sentences their topics, by a trained network or by a quick head. */
export class TopicModel {
  readonly version: string;
  readonly topics: string[];

  private constructor(private readonly scorer: Scorer) {
    ({ version: this.version, topics: this.topics } = scorer);
  }

  static bundled(threads: number): Promise<TopicModel> {
    return TopicModel.fromDirectory(ModelDirectory.read(bundledFolder()), threads);
  }

  static async fromDirectory(directory: ModelDirectory, threads: number): Promise<TopicModel> {
    const classifier = await Classifier.open(directory, threads);
    const { outputs, languages, threshold } = classifier.manifest;
    const output = outputs.find(({ name }) => name === TOPIC_OUTPUT);
    if (!output) {
      await classifier.close();
      throw directory.fault('it has no topic output');
    }
    return new TopicModel({
      version: classifier.version,
      topics: output.labels,
      languages,
      threshold,
      probabilities: async (texts) => (await classifier.score(texts)).map((scores) => scores[TOPIC_OUTPUT]!),
      close: () => classifier.close(),
    });
  }

  static fromHead(file: Buffer, threads: number): TopicModel {
    const head = loadHead(file);
    const encoder = new Encoder(threads);
    if (head.encoder !== encoder.version) {
      throw new UserError(
        `The topic model was trained on the encoder ${head.encoder}, but models/encoder holds ${encoder.version}. Reinstall coursepulse.`,
      );
    }
    return new TopicModel({
      version: head.version,
      topics: head.topics,
      languages: [ENGLISH],
      threshold: head.threshold,
      probabilities: async (texts) =>
        (await encoder.embed(texts)).map((embedding) => applyHead(head, embedding)),
      close: () => encoder.close(),
    });
  }

  /** Text with no words, or in a language that the model lacks, gets no topic. */
  async classify(texts: readonly { text: string; language: string }[]): Promise<TopicLabel[]> {
    const known = ({ language }: { language: string }): boolean => this.scorer.languages.includes(language);
    const distinct = [...new Set(texts.filter(known).map(({ text }) => text))];
    const probabilities = await this.scorer.probabilities(distinct);
    const labels = new Map(distinct.map((text, i) => [text, this.label(probabilities[i]!)]));
    return texts.map((row) =>
      known(row) ? labels.get(row.text)! : { topic: null, topic_confidence: null, other_topics: [] },
    );
  }

  close(): Promise<void> {
    return this.scorer.close();
  }

  private label(probabilities: Float64Array): TopicLabel {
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
}
