import { bundledPath } from '@coursepulse/core';
import { ModelDirectory } from './model-directory.js';
import { softmax } from './numbers.js';
import { onceEach, type Text } from './readable.js';
import { type Precision, Runner } from './runner.js';

export const CLASSIFIER_FORMAT = 'classifier/1';

/** One question that a classifier answers. Its labels exclude each other. */
export interface Output {
  name: string;
  labels: string[];
}

export interface ClassifierManifest {
  format: typeof CLASSIFIER_FORMAT;
  name: string;
  precision: Precision;
  /** ISO 639-1 codes of the languages that it reads. */
  languages: string[];
  /** A further label is given if its probability is at least this. */
  threshold: number;
  /** In the order of the network's logits, which are divided by `temperature`. */
  outputs: (Output & { temperature: number })[];
  /** What the network is made of. Only training reads it. */
  design: object;
}

/** Each output's calibrated probabilities, in the order of its labels. */
export type Scores = Record<string, Float64Array>;

/** Cuts a row of logits into one part for each output. */
export function splitLogits(logits: Float32Array, outputs: readonly Output[]): Float32Array[] {
  let at = 0;
  return outputs.map(({ labels }) => logits.subarray(at, (at += labels.length)));
}

export function bundledFolder(): string {
  return bundledPath('models', 'multitask');
}

/** A trained network of any architecture, with one output or many. */
export class Classifier {
  readonly manifest: ClassifierManifest;
  /** Every label carries it. */
  readonly version: string;
  private readonly runner: Runner;

  private constructor(directory: ModelDirectory, threads: number) {
    this.manifest = directory.manifest(CLASSIFIER_FORMAT) as ClassifierManifest;
    this.version = `${this.manifest.name}-${directory.digest}`;
    this.runner = new Runner(directory.network(this.manifest.precision), threads);
  }

  /** The multi-task encoder. Its checksums vouch for it, so its threads start only when it has something to read. */
  static bundled(threads: number): Classifier {
    return new Classifier(ModelDirectory.read(bundledFolder()), threads);
  }

  /** Runs the network once, so that a model whose parts do not fit fails now and not on a record. */
  static async open(directory: ModelDirectory, threads: number): Promise<Classifier> {
    const classifier = new Classifier(directory, threads);
    try {
      const [logits] = await classifier.runner.run(['ready']);
      const labels = classifier.manifest.outputs.flatMap((output) => output.labels).length;
      if (logits!.length === labels) return classifier;
      throw new Error(`the manifest names ${labels} labels, but the network scores ${logits!.length}`);
    } catch (error) {
      await classifier.close();
      throw directory.fault((error as Error).message.replace(/\.$/, ''));
    }
  }

  /** Scores the texts that are in its languages. */
  read(texts: readonly Text[]): Promise<(Scores | undefined)[]> {
    return onceEach(texts, this.manifest.languages, (distinct) => this.score(distinct));
  }

  async score(texts: readonly string[]): Promise<Scores[]> {
    const { outputs } = this.manifest;
    return (await this.runner.run(texts)).map((row) => {
      const scores: Scores = {};
      splitLogits(row, outputs).forEach((logits, i) => {
        const { name, temperature } = outputs[i]!;
        scores[name] = softmax(new Float64Array(logits).map((logit) => logit / temperature));
      });
      return scores;
    });
  }

  close(): Promise<void> {
    return this.runner.close();
  }
}
