import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { Argument, Command } from 'commander';
import { bundledPath } from '@coursepulse/core';
import { WORKER_NAMES } from '@coursepulse/events/flow';
import { addAnswers } from './analyst-commands.js';
import { addDoctor } from './doctor/options.js';
import { addForum } from './forum-options.js';
import { lazy } from './lazy.js';
import { addModels } from './model-commands.js';
import { addOperations } from './operation-commands.js';
import { DEFAULT_DATA, wholeNumber, withInputs, withModel, withStore, withTable } from './options.js';

function addAnalysis(cli: Command): void {
  cli.commandsGroup('Analyse files:');
  withStore(withInputs(cli.command('run')))
    .description('run the whole pipeline over files, and store the results')
    .action(lazy(() => import('./commands/run.js')));
  withStore(cli.command('sql'))
    .description(
      'query the views, such as reviews, review_sentences, tweets, posts, attempts and course_health',
    )
    .argument('<query>', 'ClickHouse SQL')
    .option(
      '--format <name>',
      'a ClickHouse output format, such as JSONEachRow or CSVWithNames (default: a table)',
    )
    .action(lazy(() => import('./commands/sql.js')));
  withModel(withTable(cli.command('label')))
    .description('print one JSON line of labels for each row of a file, and store nothing')
    .addArgument(new Argument('<task>').choices(['topic', 'sentiment', 'tweet', 'post']))
    .argument('<file>', 'rows with a text column; - is standard input')
    .option('--binary', 'force sentiment to positive or negative')
    .action(lazy(() => import('./commands/label.js')));
  withStore(cli.command('keywords'))
    .description('show or set the words, one of which a relevant tweet must hold')
    .argument('[keyword...]', 'words or quoted phrases')
    .option('--clear', 'let every tweet pass')
    .action(lazy(() => import('./commands/keywords.js')));
  cli
    .command('demo')
    .description('run the bundled synthetic sample, and show what it holds')
    .option('--data <dir>', 'embedded store', `${DEFAULT_DATA}-demo`)
    .action(lazy(() => import('./commands/demo.js')));
}

function addKafka(cli: Command): void {
  cli.commandsGroup('Run on Kafka:');
  withStore(cli.command('migrate'))
    .description('create or upgrade the ClickHouse tables, and the topics if KAFKA_BROKERS is set')
    .option('--analyst-role', 'on a server, also create a role that can only read the views')
    .action(lazy(() => import('./commands/migrate.js')));
  addDoctor(cli);
  cli
    .command('worker')
    .description('run one worker until it is stopped')
    .addArgument(new Argument('<name>').choices(WORKER_NAMES))
    .action(async (name: string) => {
      await import(pathToFileURL(bundledPath('dist', `${name}.js`)).href);
    });
  withInputs(cli.command('produce'))
    .description('send files to the raw topics')
    .action(lazy(() => import('./commands/produce.js')));
  cli
    .command('tail')
    .description('print the records of topics as JSON lines, as they arrive')
    .argument('[topic...]', 'topics to follow (default: every labeled stream)')
    .option('--from-beginning', 'start with the oldest record')
    .option('--limit <count>', 'stop after this many records', wholeNumber(1, Number.MAX_SAFE_INTEGER))
    .action(lazy(() => import('./commands/tail.js')));
  cli
    .command('warehouse')
    .description("serve an embedded store over ClickHouse's HTTP interface, on loopback, for development")
    .option('--data <dir>', 'embedded store', DEFAULT_DATA)
    .option('--port <number>', 'port; 0 takes a free one', wholeNumber(0, 65_535), 8123)
    .action(lazy(() => import('./commands/warehouse.js')));
}

export function program(): Command {
  const { version } = JSON.parse(readFileSync(bundledPath('package.json'), 'utf8')) as { version: string };
  const cli = new Command('coursepulse')
    .description(
      'Labels course reviews, tweets, forum posts and exercise attempts, and stores them in ClickHouse.',
    )
    .version(version)
    .showHelpAfterError('Add --help for usage.')
    .addHelpText(
      'after',
      '\nKAFKA_BROKERS and CLICKHOUSE_URL name the servers. docs/settings.md lists every setting.',
    );

  addAnalysis(cli);
  addAnswers(cli);
  addForum(cli);
  addModels(cli);
  addKafka(cli);
  addOperations(cli);
  return cli;
}
