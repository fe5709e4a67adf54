import { type Command, InvalidArgumentError, Option } from 'commander';
import { CLASSIFIER_NAMES, type ClassifierName } from '@coursepulse/classifiers/names';
import {
  type Knowledgebase,
  KNOWLEDGEBASES,
  NGRAMS,
  type Ngrams,
  type Unit,
  UNITS,
  type ViewName,
  VIEWS,
} from '@coursepulse/sentiment/names';
import { wholeNumber } from './options.js';

interface Shared {
  view?: ViewName;
  lexicon?: string[];
  signals: boolean;
  smote?: boolean;
  folds: number;
  seed: number;
}

export interface TrainSentimentOptions extends Shared {
  kind?: Unit[];
  preset?: 'default' | 'vote';
  classifier?: ClassifierName[];
  ngrams?: Ngrams;
  knowledgebase?: Knowledgebase;
}

export interface GridOptions extends Shared {
  kind: Exclude<Unit, 'sentence'>;
  grid: boolean;
  classifier?: (ClassifierName | 'vote')[];
  ngrams?: Ngrams[];
  knowledgebase?: Knowledgebase[];
  roc?: string;
}

/** An option that takes some of the choices, with commas or by being repeated. */
function someOf(flags: string, description: string, choices: readonly string[]): Option {
  return new Option(flags, `${description}: ${choices.join(', ')}`).argParser<string[] | undefined>(
    (text, before = []) => {
      const names = text.toLowerCase().split(/, */);
      if (names.every((name) => choices.includes(name))) return [...new Set([...before, ...names])];
      throw new InvalidArgumentError(`Choose from ${choices.join(', ')}.`);
    },
  );
}

function addPath(path: string, paths: string[] = []): string[] {
  return [...paths, path];
}

function withShared(command: Command): Command {
  return command
    .option('--lexicon <file>', 'a lexicon of your own; repeatable', addPath)
    .addOption(
      new Option('--view <name>', "how text is read; the paper's drops negation and emoji").choices(VIEWS),
    )
    .option('--no-signals', 'leave out the emoticon, emoji, hashtag, keyword and negation features')
    .option('--smote', 'oversample rare classes inside each training fold')
    .option('--no-smote', 'do not')
    .option('--folds <count>', 'of stratified cross-validation', wholeNumber(2, 20), 5)
    .option('--seed <number>', 'seeds all randomness', wholeNumber(0, 2_000), 1);
}

export function withSentimentTraining(command: Command): Command {
  command
    .addOption(
      someOf(
        '--kind <names>',
        'what the model is for (default: review, and sentence too if the file has labels)',
        UNITS,
      ),
    )
    .addOption(
      new Option('--preset <name>', "vote is the tweet paper's ensemble").choices(['default', 'vote']),
    )
    .addOption(someOf('--classifier <names>', 'use one alone, or let several vote', CLASSIFIER_NAMES))
    .addOption(new Option('--ngrams <sizes>', 'words in a term').choices(Object.keys(NGRAMS)))
    .addOption(
      new Option('--knowledgebase <name>', 'which words terms may be made of').choices(KNOWLEDGEBASES),
    );
  return withShared(command);
}

export function withGrid(command: Command): Command {
  command
    .addOption(
      new Option('--kind <name>', 'what the rows are, for the active model')
        .choices(['review', 'tweet', 'post'])
        .default('review'),
    )
    .option('--no-grid', 'score the active model alone')
    .addOption(someOf('--classifier <names>', 'default: all but textcnn', [...CLASSIFIER_NAMES, 'vote']))
    .addOption(someOf('--ngrams <sizes>', 'default: all but 1-2', Object.keys(NGRAMS)))
    .addOption(
      someOf('--knowledgebase <names>', 'default: all, with lexicon if one is given', KNOWLEDGEBASES),
    );
  return withShared(command);
}
