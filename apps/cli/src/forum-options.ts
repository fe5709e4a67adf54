import { type Command, Option } from 'commander';
import { type Rule, RULES } from '@coursepulse/curation/names';
import { lazy } from './lazy.js';
import { wholeNumber, withStore, withTable } from './options.js';

export interface CourseOptions {
  course?: string;
  org?: string;
}

export interface RuleOptions {
  rule: Rule;
}

export interface PostEvaluationOptions {
  train?: string;
  settings: boolean;
  folds?: number;
  fineTune?: boolean;
  encoder: string;
  epochs: number;
  json?: boolean;
}

export function withCourse(command: Command): Command {
  return command
    .option('--course <id>', 'for this course alone (default: every course)')
    .option('--org <id>', 'its org_id, if the posts have one');
}

export function withRule(command: Command): Command {
  return command.addOption(
    new Option('--rule <name>', 'how the voices are fused').choices(RULES).default('product'),
  );
}

export function withPostEvaluation(command: Command): Command {
  return command
    .option('--train <file>', 'posts for the settings to learn from (default: two thirds of the authors)')
    .option('--no-settings', 'only score the model in use')
    .option(
      '--folds <count>',
      'test only this many courses or domains in each setting',
      wholeNumber(1, 10_000),
    )
    .option('--fine-tune', 'also fine-tune an encoder for each fold, which needs TensorFlow and takes long')
    .option(
      '--encoder <name|dir>',
      'what to fine-tune; it must not have seen the posts',
      'sentence-transformers/all-MiniLM-L6-v2',
    )
    .option('--epochs <count>', 'passes of fine-tuning', wholeNumber(1, 1_000), 3)
    .option('--json', 'print the result as JSON');
}

export function addForum(cli: Command): void {
  withCourse(withStore(withTable(cli.command('knowledge'))))
    .description("load what forum replies are drafted from: documents, and the store's answered threads")
    .argument(
      '[path...]',
      'Markdown files or folders, and tables with question and answer (default: keep those loaded)',
    )
    .option('--no-threads', 'draft nothing from answered threads')
    .option('--clear', 'unload the documents and the threads')
    .action(lazy(() => import('./commands/knowledge.js')));
}
