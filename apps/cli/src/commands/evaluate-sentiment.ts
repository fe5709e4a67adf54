import { CLASSIFIER_NAMES } from '@coursepulse/classifiers/names';
import { UserError } from '@coursepulse/core';
import { documentOf } from '@coursepulse/sentiment/documents';
import { KNOWLEDGEBASES, SENTIMENTS } from '@coursepulse/sentiment/names';
import {
  type Cell,
  DEFAULT_RECIPE,
  type Grid,
  readLexicons,
  runGrid,
  type Scored,
  scored,
  type SentimentExample,
} from '@coursepulse/sentiment/training';
import { ENGLISH } from '@coursepulse/text';
import { confusionPicture, rocPicture } from '@coursepulse/training';
import { classTable, figure, writePicture } from '../comparison-report.js';
import type { ReportOptions, StoreOptions, TableOptions } from '../options.js';
import { note, plural, print } from '../output.js';
import { readSentimentExamples } from '../sentiment-examples.js';
import { withSentiment } from '../sentiment-model.js';
import type { GridOptions } from '../sentiment-options.js';

type Options = StoreOptions & TableOptions & ReportOptions & GridOptions;
type Result = Scored & Partial<Cell> & { classifier: string };

function gridOf({
  classifier,
  ngrams,
  knowledgebase,
  lexicon,
  view = 'default',
  signals,
  smote = true,
  folds,
  seed,
}: Options): Grid {
  if (knowledgebase?.includes('lexicon') && !lexicon)
    throw new UserError('--knowledgebase lexicon needs --lexicon FILE.');
  return {
    classifiers: classifier ?? [...CLASSIFIER_NAMES.filter((name) => name !== 'textcnn'), 'vote'],
    ngrams: ngrams ?? ['1', '2', '3', '1-3'],
    knowledgebases: knowledgebase ?? KNOWLEDGEBASES.filter((name) => name !== 'lexicon' || lexicon),
    features: { ...DEFAULT_RECIPE.features, view, signals },
    lexicon: lexicon && readLexicons(lexicon),
    balance: smote ? 'smote' : 'none',
    folds,
    seed,
  };
}

/** The model that the store uses, held to the classes that the file has. */
function scoreActive(examples: SentimentExample[], options: Options): Promise<Result> {
  const truth = examples.map(({ sentiment }) => sentiment);
  const classes = SENTIMENTS.filter((name) => truth.includes(name));
  if (!classes.includes('negative') || !classes.includes('positive'))
    throw new UserError('The usable rows must have both negative and positive texts.');
  return withSentiment(options, async (labeller) => {
    const verdicts = await labeller.verdicts(
      examples.map(({ text }) => documentOf(options.kind, { text, language: ENGLISH })),
      classes.length === 2,
    );
    const probabilities = verdicts.map((verdict) => {
      const allowed = Float64Array.from(classes, (name) => verdict!.probabilities[SENTIMENTS.indexOf(name)]!);
      return allowed.map((probability) => probability / allowed.reduce((a, b) => a + b));
    });
    return { classifier: 'active', ...scored(truth, classes, probabilities) };
  });
}

function row(...cells: string[]): string {
  return cells.map((cell, i) => (i < 3 ? cell.padEnd([11, 8, 14][i]!) : cell.padStart(10))).join('');
}

function lineOf({ classifier, ngrams, knowledgebase, comparison, auc }: Result, json?: boolean): string {
  const { macroF1, ...rest } = comparison;
  if (json) return JSON.stringify({ classifier, ngrams, knowledgebase, macro_f1: macroF1, auc, ...rest });
  return row(
    classifier,
    ngrams ?? '',
    knowledgebase ?? '',
    ...[comparison.accuracy, macroF1, auc].map(figure),
  );
}

export default async function evaluateSentiment(file: string, options: Options): Promise<void> {
  const grid = gridOf(options);
  const { examples } = await readSentimentExamples(file, options);
  note(
    `Scoring ${plural(examples.length, 'text')}${options.grid ? `, with ${options.folds}-fold cross-validation for the grid` : ''}.`,
  );
  const active = await scoreActive(examples, options);
  const header = options.json
    ? []
    : [row('classifier', 'n-grams', 'knowledgebase', 'accuracy', 'macro-F1', 'AUC')];
  await print([...header, lineOf(active, options.json)]);

  let best: { result: Result; peers: Cell[] } | undefined;
  for await (const cells of options.grid ? runGrid(examples, grid) : []) {
    await print(cells.map((cell) => lineOf(cell, options.json)));
    for (const result of cells)
      if (!best || result.comparison.macroF1 > best.result.comparison.macroF1)
        best = { result, peers: cells };
  }
  const { result, peers } = best ?? { result: active, peers: [] };
  if (!options.json) {
    const title = best
      ? [
          '',
          `Best of the grid: ${result.classifier}, with n-grams ${result.ngrams} and knowledgebase ${result.knowledgebase}`,
        ]
      : [];
    await print([...title, ...classTable(result.comparison)]);
  }
  await writePicture(options.confusion, () =>
    confusionPicture(result.comparison, {
      rows: 'true sentiment',
      columns: `predicted by ${result.classifier}`,
    }),
  );
  await writePicture(options.roc, () =>
    rocPicture([active, ...peers].map(({ classifier, roc }) => ({ name: classifier, ...roc }))),
  );
}
