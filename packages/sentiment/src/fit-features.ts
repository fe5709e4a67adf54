import { Features, type FeatureSettings } from './features.js';
import { knowledgebase, type Polarities } from './knowledgebase.js';
import { lemmasIn, type Tagged } from './tagging.js';

const MAX_TERMS = 12_000;

/** Learns the lemmas, the knowledgebase and the vocabulary: the commonest terms, up to 12,000 of them. */
export function fitFeatures(
  texts: readonly Tagged[],
  settings: FeatureSettings,
  lexicon?: Polarities,
): Features {
  const lemmas = lemmasIn(texts);
  const polarities = knowledgebase(settings.knowledgebase, texts, lemmas, lexicon);
  const spec = { ...settings, lemmas: [...lemmas], polarities: [...polarities], terms: [], idf: [] };

  const reader = new Features(spec);
  const documents = new Map<string, number>();
  for (const { view } of texts)
    for (const term of new Set(reader.termsOf(view))) documents.set(term, (documents.get(term) ?? 0) + 1);
  // A term that one text alone holds teaches little, unless there are few texts.
  const common = [...documents]
    .filter(([, count]) => count > 1 || texts.length < 1_000)
    .sort(([, a], [, b]) => b - a)
    .slice(0, MAX_TERMS);

  const words = new Set(common.flatMap(([term]) => term.split(/[ ~]/)));
  return new Features({
    ...spec,
    lemmas: spec.lemmas.filter(([, lemma]) => words.has(lemma) || polarities.has(lemma)),
    terms: common.map(([term]) => term),
    idf: common.map(([, count]) => Number((1 + Math.log((1 + texts.length) / (1 + count))).toFixed(2))),
  });
}
