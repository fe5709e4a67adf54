import stopword from 'stopword';
import type { SparseRow } from '@coursepulse/training';
import { polarityOfFace } from './faces.js';
import { type Knowledgebase, NGRAMS, type Ngrams, type ViewName } from './names.js';
import { HANDLE, isEmoji, type View } from './view.js';

const NEGATIONS = new Set('not no never nothing none nobody neither nor without hardly barely'.split(' '));
const CLAUSE_END = /^(?:[!?.,;]|but|however|though|although)$/;
const NEGATION_REACH = 3;
const NEGATED = '~';
const STOP_WORDS = new Set(stopword.eng);

/** These follow the terms in a row. Each is a count, so that no value is negative. */
export const SIGNALS = [
  ...['emoticons', 'emoji', 'hashtags', 'keywords', 'special keyword'].flatMap((name) => [
    `positive ${name}`,
    `negative ${name}`,
  ]),
  'negations',
];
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

  constructor(readonly spec: FeatureSpec) {
    this.lemmas = new Map(spec.lemmas);
    this.polarities = new Map(spec.polarities);
    this.ids = new Map(spec.terms.map((term, id) => [term, id]));
    this.size = spec.terms.length + SIGNALS.length;
  }

  /** Every n-gram of a text, whether or not it is in the vocabulary. */
  termsOf(view: View): string[] {
    const paper = this.spec.view === 'paper';
    const kept = this.wordsOf(view)
      .filter(({ lemma }) => (paper ? this.keptByPaper(lemma) : this.kept(lemma)))
      .map(({ lemma, negated }) => (negated && !paper ? NEGATED + lemma : lemma));
    const [least, most] = NGRAMS[this.spec.ngrams];
    const terms: string[] = [];
    for (let from = 0; from < kept.length; from++) {
      for (
        let size = 1, term = kept[from]!;
        size <= most && from + size <= kept.length;
        term += ` ${kept[from + size++]}`
      ) {
        if (size >= least) terms.push(term);
      }
    }
    return terms;
  }

  rowOf(view: View): SparseRow {
    const counts = new Map<number, number>();
    for (const term of this.termsOf(view)) {
      const id = this.ids.get(term);
      if (id !== undefined) counts.set(id, (counts.get(id) ?? 0) + 1);
    }
    const indices = [...counts.keys()];
    const weights = indices.map((id) => (1 + Math.log(counts.get(id)!)) * this.spec.idf[id]!);
    const length = Math.sqrt(weights.reduce((sum, weight) => sum + weight * weight, 0));
    const values = weights.map((weight) => weight / length);
    (this.spec.signals ? this.signalsOf(view) : []).forEach((count, i) => {
      if (count === 0) return;
      indices.push(this.spec.terms.length + i);
      values.push(SIGNAL_SCALE * Math.log2(1 + count));
    });
    return { indices: new Int32Array(indices), values: new Float32Array(values) };
  }

  /** In the order of `SIGNALS`. A negated keyword counts for the other side. The special keyword is set if only one side has any. */
  signalsOf(view: View): number[] {
    const sides = (polarities: (number | undefined)[]): number[] =>
      [1, -1].map((side) => polarities.filter((each) => each === side).length);
    const polarityOf = (word: string): number | undefined =>
      this.polarities.get(this.lemmas.get(word) ?? word);
    const words = this.wordsOf(view).filter(({ lemma }) => !NEGATIONS.has(lemma));
    const [positive, negative] = sides(
      words.map(({ lemma, negated }) => (this.polarities.get(lemma) ?? 0) * (negated ? -1 : 1)),
    );
    return [
      ...[view.emoticons, view.emoji].flatMap((faces) => sides(faces.map(polarityOfFace))),
      ...sides(view.hashtags.map(polarityOf)),
      positive!,
      negative!,
      Number(positive! > 0 && negative === 0),
      Number(negative! > 0 && positive === 0),
      view.tokens.length - words.length,
    ];
  }

  private wordsOf({ tokens }: View): Word[] {
    let reach = 0;
    return tokens.map((token) => {
      const lemma = this.lemmas.get(token) ?? token;
      if (NEGATIONS.has(lemma)) reach = NEGATION_REACH + 1;
      else if (CLAUSE_END.test(token) || isEmoji(token)) reach = 0;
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
    return this.selected(lemma) && /^\p{L}{3,}$/u.test(lemma) && lemma !== HANDLE && !STOP_WORDS.has(lemma);
  }
}
