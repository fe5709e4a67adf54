import { Argument, type Command, InvalidArgumentError, Option } from 'commander';
import { lazy } from './lazy.js';
import { wholeNumber, withStore } from './options.js';

function addModelStore(cli: Command): void {
  const models = cli
    .command('models')
    .description("list a store's models, publish or activate one, or roll it back");
  withStore(models.command('list', { isDefault: true }))
    .description('show every model, and where it is active')
    .option('--json', 'print a JSON line for each')
    .action(lazy(() => import('./commands/models-list.js')));
  withStore(models.command('publish'))
    .description('check a model and copy it into the store, without using it yet')
    .argument('<dir>', 'a model directory, from train topic --out or models export')
    .action(lazy(() => import('./commands/models-publish.js')));
  withStore(models.command('activate'))
    .description('use a model from now on; running workers load it by themselves')
    .argument('<model>', 'an id from the list, or a model directory')
    .addOption(
      new Option('--kind <unit...>', 'what a sentiment model labels').choices([
        'review',
        'sentence',
        'tweet',
        'post',
      ]),
    )
    .option('--course <id...>', "the courses of a post or tracing model; '' is attempts with no course")
    .option('--org <id>', 'their org_id')
    .action(lazy(() => import('./commands/models-activate.js')));
  withStore(models.command('rollback'))
    .description('go back to the model before the newest, or to the bundled one')
    .addArgument(
      new Argument('<task>').choices(['topic', 'sentiment', 'post', 'tracing', 'keywords', 'knowledge']),
    )
    .option('--course <id>', 'in this course alone')
    .option('--org <id>', 'in this organisation alone')
    .action(lazy(() => import('./commands/models-rollback.js')));
  withStore(models.command('export'))
    .description('write a model to a directory, to publish it to another store')
    .argument('<model>', 'an id from the list')
    .requiredOption('--out <dir>', 'a new or empty folder')
    .action(lazy(() => import('./commands/models-export.js')));
}

function moment(text: string): string {
  if (/^\d{4}-\d\d-\d\d/.test(text) && !Number.isNaN(Date.parse(text))) return text;
  throw new InvalidArgumentError('Write it as 2026-01-31 or 2026-01-31T09:30. With no zone it is UTC.');
}

function withLetterFilter(command: Command): Command {
  return withStore(command)
    .argument('[id...]', 'letters, by the beginning of their ids')
    .option('--worker <name>', 'only those that this worker rejected')
    .option('--topic <name>', 'only those from this topic')
    .option('--reason <text>', 'only those whose reason holds this')
    .option('--since <time>', 'only those rejected since then', moment)
    .option('--replayed', 'also those that have been replayed');
}

function addDeadLetters(cli: Command): void {
  const letters = cli.command('dead-letters').description('list the rejected records, or send them again');
  withLetterFilter(letters.command('list', { isDefault: true }))
    .description('show the causes, and the latest letters')
    .option('--limit <count>', 'how many letters', wholeNumber(1, 100_000), 20)
    .option('--json', 'print a JSON line for each, with its payload')
    .action(lazy(() => import('./commands/dead-letters-list.js')));
  withLetterFilter(letters.command('replay'))
    .description('send the original messages to their topics again')
    .option('--all', 'every letter')
    .action(lazy(() => import('./commands/dead-letters-replay.js')));
}

export function addOperations(cli: Command): void {
  cli.commandsGroup('Look after a store:');
  addModelStore(cli);
  withStore(cli.command('relabel'))
    .description('label stored records again with the active models')
    .addArgument(
      new Argument('[kind...]', 'default: all').choices(['reviews', 'tweets', 'posts', 'attempts']),
    )
    .option('--course <id>', 'in this course alone')
    .option('--org <id>', 'in this organisation alone')
    .option('--dry-run', 'only count the records that are behind')
    .action(lazy(() => import('./commands/relabel.js')));
  addDeadLetters(cli);
  withStore(cli.command('forget'))
    .description('erase all records of learners or authors for good, and keep new ones out')
    .argument('[person...]', 'a learner_id or author_id, as the source gave it or as the views show it')
    .option('--org <id>', 'their org_id')
    .option('--file <path>', 'more people, one on each line; - is standard input')
    .option('--dry-run', 'only count what would be erased')
    .addOption(
      new Option('--list', 'print the pseudonyms of all who are forgotten').conflicts([
        'file',
        'org',
        'dryRun',
      ]),
    )
    .action(lazy(() => import('./commands/forget.js')));
  withStore(cli.command('backup'))
    .description('copy the records, models and keys of a store into a folder')
    .argument('<dir>', 'a new or empty folder')
    .action(lazy(() => import('./commands/backup.js')));
  withStore(cli.command('restore'))
    .description('load a backup into a new store, and take the workers back to where they were')
    .argument('<dir>', 'a folder that backup wrote')
    .action(lazy(() => import('./commands/restore.js')));
}
