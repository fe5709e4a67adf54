import { createRequire } from 'node:module';
import type * as Stopword from 'stopword';
import type { SparseRow } from '@coursepulse/training';
import { polarityOfFace } from './faces.js';
import { type Knowledgebase, NGRAMS, type Ngrams, type ViewName } from './names.js';
import { HANDLE, isEmoji, type View } from './view.js';

const NEGATIONS = new Set('not no never nothing none nobody neither nor without hardly barely'.split(' '));
const CLAUSE_END = /^(?:[!?.,;]|but|however|though|although)$/;
const NEGATION_REACH = 3;
const NEGATED = '~';

/** These follow the terms in a row. Each is a count, so that no value is negative. */
export const SIGNALS = [
  ...['emoticons', 'emoji', 'hashtags', 'keywords', 'special keyword'].flatMap((name) => [
    `positive ${name}`,
    `negative ${name}`,
  ]),
  'negations',
];
/** Where each pair of signals begins, and then the last signal. */
const [EMOTICONS, EMOJI, HASHTAGS, KEYWORDS, SPECIAL, NEGATION_COUNT] = [0, 2, 4, 6, 8, 10];
/** Puts a count of one on the scale of a term in a short text. */
const SIGNAL_SCALE = 0.3;

export interface FeatureSettings {
  view: ViewName;
  ngrams: Ngrams;
  knowledgebase: Knowledgebase;
  signals: boolean;
}

/** All that turns a text into a row. It is saved with the model, so a newer lexicon or tagger changes nothing. */
export interface FeatureSpec extends FeatureSettings {
  lemmas: [word: string, lemma: string][];
  polarities: [word: string, polarity: number][];
  terms: string[];
  idf: number[];
}

interface Word {
  lemma: string;
  negated: boolean;
}

/** TF-IDF of n-grams at unit length, then the signals. */
export class Features {
  readonly size: number;
  private readonly lemmas: Map<string, string>;
  private readonly polarities: Map<string, number>;
  private readonly ids: Map<string, number>;
  /** Loaded only for the paper's view. */
  private readonly stopWords?: Set<string>;
  /** Room to count a text's terms in. It is all zeros between texts. */
  private readonly counts: Int32Array;

  constructor(readonly spec: FeatureSpec) {
    this.lemmas = new Map(spec.lemmas);
    this.polarities = new Map(spec.polarities);
    this.ids = new Map(spec.terms.map((term, id) => [term, id]));
    this.counts = new Int32Array(spec.terms.length);
    if (spec.view === 'paper')
      this.stopWords = new Set((createRequire(import.meta.url)('stopword') as typeof Stopword).eng);
    this.size = spec.terms.length + SIGNALS.length;
  }

  /** Every n-gram of a text, whether or not it is in the vocabulary. */
  termsOf(view: View, words: Word[] = this.wordsOf(view)): string[] {
    const paper = this.spec.view === 'paper';
    const kept: string[] = [];
    for (const { lemma, negated } of words)
      if (paper ? this.keptByPaper(lemma) : this.kept(lemma))
        kept.push(negated && !paper ? NEGATED + lemma : lemma);
    const [least, most] = NGRAMS[this.spec.ngrams];
    const terms: string[] = [];
    for (let from = 0; from < kept.length; from++) {
      for (let size = 1, term = ''; size <= most && from + size <= kept.length; size++) {
        term = size === 1 ? kept[from]! : `${term} ${kept[from + size - 1]!}`;
        if (size >= least) terms.push(term);
      }
    }
    return terms;
  }

  rowOf(view: View): SparseRow {
    const { counts } = this;
    const words = this.wordsOf(view);
    const indices: number[] = [];
    for (const term of this.termsOf(view, words)) {
      const id = this.ids.get(term);
      if (id !== undefined && counts[id]!++ === 0) indices.push(id);
    }
    const values: number[] = [];
    let squares = 0;
    for (const id of indices) {
      const weight = (counts[id] === 1 ? 1 : 1 + Math.log(counts[id]!)) * this.spec.idf[id]!;
      values.push(weight);
      squares += weight * weight;
      counts[id] = 0;
    }
    for (let i = 0; i < values.length; i++) values[i]! /= Math.sqrt(squares);
    (this.spec.signals ? this.signalsOf(view, words) : []).forEach((count, i) => {
      if (count === 0) return;
      indices.push(this.spec.terms.length + i);
      values.push(SIGNAL_SCALE * Math.log2(1 + count));
    });
    return { indices: new Int32Array(indices), values: new Float32Array(values) };
  }

  /** In the order of `SIGNALS`. A negated keyword counts for the other side. The special keyword is set if only one side has any. */
  signalsOf(view: View, words: Word[] = this.wordsOf(view)): number[] {
    const signals = SIGNALS.map(() => 0);
    const count = (at: number, polarity?: number): void => {
      if (polarity === 1 || polarity === -1) signals[at + Number(polarity < 0)]!++;
    };
    for (const face of view.emoticons) count(EMOTICONS, polarityOfFace(face));
    for (const face of view.emoji) count(EMOJI, polarityOfFace(face));
    for (const word of view.hashtags) count(HASHTAGS, this.polarities.get(this.lemmas.get(word) ?? word));
    for (const { lemma, negated } of words) {
      if (NEGATIONS.has(lemma)) signals[NEGATION_COUNT]!++;
      else count(KEYWORDS, (this.polarities.get(lemma) ?? 0) * (negated ? -1 : 1));
    }
    count(SPECIAL, Math.sign(signals[KEYWORDS]!) - Math.sign(signals[KEYWORDS + 1]!));
    return signals;
  }

  private wordsOf({ tokens }: View): Word[] {
    let reach = 0;
    return tokens.map((token) => {
      const lemma = this.lemmas.get(token) ?? token;
      if (NEGATIONS.has(lemma)) reach = NEGATION_REACH + 1;
      else if (reach > 0 && (CLAUSE_END.test(token) || isEmoji(token))) reach = 0;
      return { lemma, negated: reach-- > 0 && reach < NEGATION_REACH };
    });
  }

  private selected(lemma: string): boolean {
    return this.spec.knowledgebase === 'none' || this.polarities.has(lemma);
  }

  private kept(lemma: string): boolean {
    return this.selected(lemma) || NEGATIONS.has(lemma) || isEmoji(lemma);
  }

  /** The tweet paper drops handles, emoji, numbers, short words and stop words, and with them most negation. */
  private keptByPaper(lemma: string): boolean {
    return (
      this.selected(lemma) && /^\p{L}{3,}$/u.test(lemma) && lemma !== HANDLE && !this.stopWords!.has(lemma)
    );
  }
}
