import { basename } from 'node:path';
import { UserError } from '@coursepulse/core';
import { code } from '@coursepulse/fine-tuning/launch';
import { activate, sentimentTask } from '@coursepulse/pipeline';
import { documentOf } from '@coursepulse/sentiment/documents';
import { type Unit, VOTERS } from '@coursepulse/sentiment/names';
import {
  BUNDLED,
  DEFAULT_RECIPE,
  foldsOf,
  type Heard,
  OWN,
  readLexicons,
  type Recipe,
  saveSentiment,
  type SentimentExample,
  TAUGHT,
  trainEnsemble,
} from '@coursepulse/sentiment/training';
import { ENGLISH } from '@coursepulse/text';
import { classTable, figure } from '../comparison-report.js';
import type { StoreOptions, TableOptions } from '../options.js';
import { activeNote, note, plural, print } from '../output.js';
import { readSentimentExamples } from '../sentiment-examples.js';
import { withSentiment } from '../sentiment-model.js';
import type { TrainSentimentOptions } from '../sentiment-options.js';
import { locate, withWarehouse } from '../store.js';

function recipeOf(options: TrainSentimentOptions): Recipe {
  const paper = options.preset === 'vote';
  const {
    classifier = paper ? VOTERS : undefined,
    smote = paper,
    signals,
    seed,
    lexicon,
    view = 'default',
  } = options;
  const {
    ngrams = paper ? '1' : DEFAULT_RECIPE.features.ngrams,
    knowledgebase = paper ? (lexicon ? 'lexicon' : 'wordnet') : 'none',
  } = options;
  if (knowledgebase === 'lexicon' && !lexicon)
    throw new UserError('--knowledgebase lexicon needs --lexicon FILE.');
  if (lexicon && !['none', 'lexicon'].includes(knowledgebase))
    throw new UserError(`--knowledgebase ${knowledgebase} takes no --lexicon.`);
  return {
    ...DEFAULT_RECIPE,
    ...(classifier && { classifiers: classifier, combine: 'vote' }),
    features: { view, ngrams, knowledgebase, signals },
    lexicon: lexicon && readLexicons(lexicon),
    balance: smote ? 'smote' : DEFAULT_RECIPE.balance,
    seed,
  };
}

/** Adds what the bundled ensembles make of each example, which is the first voice in a pool. */
function withVoices(examples: SentimentExample[], unit: Unit): Promise<(SentimentExample & Heard)[]> {
  return withSentiment(undefined, async (labeller) => {
    const documents = examples.map(({ text }) => documentOf(unit, { text, language: ENGLISH }));
    const verdicts = await labeller.verdicts(documents);
    return examples.map((example, i) => ({ ...example, voices: { [BUNDLED]: verdicts[i]!.probabilities } }));
  });
}

export default async function trainSentiment(
  file: string,
  options: StoreOptions & TableOptions & TrainSentimentOptions,
): Promise<void> {
  const recipe = recipeOf(options);
  const { examples, fromStars } = await readSentimentExamples(file, options);
  const folds = foldsOf(examples, options.folds, options.seed);
  const units: Unit[] = options.kind ?? (fromStars ? ['review'] : ['review', 'sentence']);
  await withWarehouse(locate(options), 'write', () => Promise.resolve());

  note(`Training on ${plural(examples.length, 'text')}${fromStars ? ', labelled by their stars' : ''}.`);
  const heard =
    recipe.combine === 'pool'
      ? await withVoices(examples, units[0]!)
      : examples.map((example) => ({ ...example, voices: {} }));
  const { ensemble, validation } = await trainEnsemble(heard, folds, recipe);
  const members = ensemble.pool ? Object.keys(ensemble.pool.weights) : recipe.classifiers;
  const lines = [
    `Learned ${ensemble.classes.join(', ')} for ${units.map((unit) => `${unit}s`).join(' and ')}. Members: ${members.join(', ')}`,
    `Macro-F1 ${figure(validation.macroF1)} and accuracy ${figure(validation.accuracy)}, by ${options.folds}-fold cross-validation`,
  ];
  const card = `# Model card: sentiment\n\nTrained by coursepulse on ${examples.length} rows of ${code(basename(file))}.\n\n${lines.join('.\n')}.\n`;
  const directory = saveSentiment({ name: TAUGHT, ensembles: { [OWN]: ensemble } }, card);
  await withWarehouse(locate(options), 'write', async (warehouse) => {
    for (const unit of units) await activate(warehouse, sentimentTask(unit), directory);
  });
  await print([...lines, ...classTable(validation)]);
  note(activeNote());
}
