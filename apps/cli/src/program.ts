import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { Argument, Command, Option } from 'commander';
import { bundledPath } from '@coursepulse/core';
import { fineTuneOptions } from './fine-tune-options.js';
import {
  between,
  DEFAULT_DATA,
  wholeNumber,
  withDates,
  withEncoding,
  withInputs,
  withModel,
  withReport,
  withStore,
  withTable,
} from './options.js';

const WORKERS = [
  'preprocessor',
  'topic-classifier',
  'sentiment-scorer',
  'knowledge-tracer',
  'clickhouse-sink',
];

/** Loads a command's code only when it runs, so that each command starts with no more than it needs. */
function lazy<Args extends unknown[]>(
  load: () => Promise<{ default: (...args: Args) => Promise<void> }>,
): (...args: Args) => Promise<void> {
  return async (...args) => (await load()).default(...args);
}

function addAnalysis(cli: Command): void {
  cli.commandsGroup('Analyse files:');
  withStore(withInputs(cli.command('run')))
    .description('run the whole pipeline over files, and store the results')
    .action(lazy(() => import('./commands/run.js')));
  withStore(cli.command('sql'))
    .description('query the views: reviews, review_sentences, tweets, posts, attempts, mastery, dead_letters')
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
  cli
    .command('demo')
    .description('run the bundled synthetic sample, and show what it holds')
    .option('--data <dir>', 'embedded store', `${DEFAULT_DATA}-demo`)
    .action(lazy(() => import('./commands/demo.js')));
}

function addModels(cli: Command): void {
  cli.commandsGroup('Train and evaluate models:');
  const train = cli
    .command('train')
    .description('train a model on your data; later commands on the same store use it');
  const topic = withStore(withTable(train.command('topic')))
    .description('teach a taxonomy of your own')
    .argument('<file>', 'sentences, in the columns text and topic')
    .option(
      '--threshold <probability>',
      'the least probability of a further topic (default: 0.25)',
      between(0.01, 1),
    )
    .action(lazy(() => import('./commands/train-topic.js')))
    .optionsGroup('Fine-tuning (each implies --fine-tune):');
  for (const option of fineTuneOptions()) topic.addOption(option);
  withStore(withDates(withTable(train.command('tracing'))))
    .description('learn how hard the skills and exercises of each course are')
    .argument('<file>', 'exercise attempts')
    .action(lazy(() => import('./commands/train-tracing.js')));

  const evaluate = cli.command('evaluate').description('score a model, or compare two columns of labels');
  withReport(withModel(withTable(evaluate.command('topic'))))
    .description('score the topic model: accuracy, precision, recall, F1 and calibration')
    .argument('<file>', 'sentences, in the columns text and topic')
    .action(lazy(() => import('./commands/evaluate-topic.js')));
  withReport(withEncoding(evaluate.command('agreement')))
    .description("percent agreement and Cohen's kappa between two columns")
    .argument('<file>')
    .argument('<column>')
    .argument('<other-column>')
    .action(lazy(() => import('./commands/evaluate-agreement.js')));

  withStore(cli.command('models').description("manage a store's models").command('activate'))
    .description('copy a topic model into the store, and use it from now on')
    .argument('<dir>', 'a model directory, as written by train topic --out')
    .action(lazy(() => import('./commands/activate.js')));
  cli
    .command('trainer')
    .description('set TensorFlow up for fine-tuning, or say whether it runs on a GPU')
    .addArgument(new Argument('<action>').choices(['setup', 'status']))
    .addOption(
      new Option(
        '--from <source>',
        "conda-forge, or the package's own download (default: conda if installed)",
      ).choices(['conda', 'download']),
    )
    .addOption(
      new Option('--device <name>', "conda-forge's build (default: cuda if there is an NVIDIA GPU)").choices([
        'cpu',
        'cuda',
      ]),
    )
    .action(lazy(() => import('./commands/trainer.js')));
}

function addKafka(cli: Command): void {
  cli.commandsGroup('Run on Kafka:');
  withStore(cli.command('migrate'))
    .description('create or upgrade the ClickHouse tables, and the topics if KAFKA_BROKERS is set')
    .action(lazy(() => import('./commands/migrate.js')));
  cli
    .command('worker')
    .description('run one worker until it is stopped')
    .addArgument(new Argument('<name>').choices(WORKERS))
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
      '\nKAFKA_BROKERS and CLICKHOUSE_URL name the servers. docs/commands.md lists every setting.',
    );

  addAnalysis(cli);
  addModels(cli);
  addKafka(cli);
  return cli;
}
