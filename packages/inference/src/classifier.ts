import { bundledPath } from '@coursepulse/core';
import { cascade, STUDENT_FORMAT, type StudentManifest } from './cascade.js';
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

function scoresOf(row: Float32Array, outputs: ClassifierManifest['outputs']): Scores {
  const scores: Scores = {};
  splitLogits(row, outputs).forEach((logits, i) => {
    const { name, temperature } = outputs[i]!;
    const scaled = new Float64Array(logits);
    for (let k = 0; k < scaled.length; k++) scaled[k]! /= temperature;
    scores[name] = softmax(scaled);
  });
  return scores;
}

export function bundledFolder(name: 'multitask' | 'student' = 'multitask'): string {
  return bundledPath('models', name);
}

/** A trained network of any architecture, with one output or many. */
export class Classifier {
  readonly manifest: ClassifierManifest;
  /** Every label carries it. */
  readonly version: string;
  /** The version without the student, on which `read` and `score` alone depend. */
  readonly networkVersion: string;
  private readonly student?: StudentManifest;
  private readonly runner: Runner;

  private constructor(
    directory: ModelDirectory,
    readonly threads: number,
    student?: ModelDirectory,
  ) {
    this.manifest = directory.manifest(CLASSIFIER_FORMAT) as ClassifierManifest;
    this.networkVersion = `${this.manifest.name}-${directory.digest}`;
    this.student = student?.manifest(STUDENT_FORMAT) as StudentManifest | undefined;
    if (student && this.student!.teacher !== this.networkVersion)
      throw student.fault(`it was taught by ${this.student!.teacher}, and not by ${this.networkVersion}`);
    // The student's manifest names its teacher, so its digest stands for both.
    this.version = student ? `cascade-${student.digest}` : this.networkVersion;
    this.runner = new Runner(
      { ...directory.network(this.manifest.precision), student: student?.file('model.onnx') },
      threads,
    );
  }

  /** The multi-task encoder and its student. Their checksums vouch for them, so threads start only when they are needed. */
  static bundled(threads: number): Classifier {
    return new Classifier(
      ModelDirectory.read(bundledFolder()),
      threads,
      ModelDirectory.read(bundledFolder('student')),
    );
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

  /** Scores review sentences on the `wanted` outputs at least. A student, if there is one, settles the easy ones. */
  readSentences(texts: readonly Text[], wanted: readonly string[]): Promise<(Scores | undefined)[]> {
    if (!this.student) return this.read(texts);
    const { outputs } = this.student;
    return onceEach(texts, this.manifest.languages, async (distinct) =>
      cascade(
        (await this.runner.run(distinct, 'student')).map((row) => scoresOf(row, outputs)),
        outputs.filter(({ name }) => wanted.includes(name)),
        (doubtful) => this.score(doubtful.map((i) => distinct[i]!)),
      ),
    );
  }

  async score(texts: readonly string[]): Promise<Scores[]> {
    return (await this.runner.run(texts)).map((row) => scoresOf(row, this.manifest.outputs));
  }

  /** Gets ready to read, without waiting. */
  warm(): this {
    this.runner.warm();
    return this;
  }

  close(): Promise<void> {
    return this.runner.close();
  }
}
