import { readFileSync } from 'node:fs';
import { bundledPath, UserError } from '@coursepulse/core';
import type { Encoder } from '@coursepulse/inference';
import { ENGLISH } from '@coursepulse/text';
import { applyHead, type Head, loadHead } from './head.js';

export interface TopicLabel {
  topic: string | null;
  topic_confidence: number | null;
}

/** The frozen encoder and a trained head: the bundled one, unless a user's is given. */
export class TopicModel {
  readonly version: string;
  private readonly head: Head;

  constructor(
    private readonly encoder: Encoder,
    headFile: Buffer = readFileSync(bundledPath('models', 'topic.safetensors')),
  ) {
    ({ version: this.version, ...this.head } = loadHead(headFile));
    if (this.head.encoder !== encoder.version) {
      throw new UserError(
        `The topic model was trained on the encoder ${this.head.encoder}, but models/encoder holds ${encoder.version}. Reinstall coursepulse.`,
      );
    }
  }

  /** The encoder knows English alone, so other text gets no topic. */
  async classify(texts: readonly { text: string; language: string }[]): Promise<TopicLabel[]> {
    const english = [
      ...new Set(texts.filter(({ language }) => language === ENGLISH).map(({ text }) => text)),
    ];
    const embeddings = await this.encoder.embed(english);
    const labels = new Map(english.map((text, i) => [text, applyHead(this.head, embeddings[i]!)]));
    return texts.map(({ text, language }) =>
      language === ENGLISH ? labels.get(text)! : { topic: null, topic_confidence: null },
    );
  }
}
