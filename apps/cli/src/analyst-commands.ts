import { type Command, Option } from 'commander';
import { lazy } from './lazy.js';
import { DEFAULT_DATA, wholeNumber, withStore, withTable } from './options.js';

function withCourse(command: Command): Command {
  return withStore(command)
    .option('--course <id>', 'only this course')
    .option('--org <id>', "the course's organisation, if several have that id");
}

export function addAnswers(cli: Command): void {
  cli.commandsGroup('Get answers:');
  withCourse(cli.command('report'))
    .description('write one HTML file of charts, in which each number opens the records behind it')
    .option('--out <file>', 'where to write it', 'report.html')
    .action(lazy(() => import('./commands/report.js')));
  cli
    .command('serve')
    .description(
      'keep the pipeline running on an embedded store, with a live dashboard, HTTP ingestion and read-only SQL',
    )
    .option('--data <dir>', 'embedded store', DEFAULT_DATA)
    .option('--host <address>', 'any but loopback needs COURSEPULSE_TOKEN', '127.0.0.1')
    .option('--port <number>', 'port; 0 takes a free one', wholeNumber(0, 65_535), 8124)
    .action(lazy(() => import('./commands/serve.js')));
  withStore(cli.command('export'))
    .description('write a view as CSV that is safe to open in a spreadsheet, or as Parquet')
    .argument('<view>')
    .requiredOption('--out <file>', 'a name that ends in .csv or .parquet')
    .option('--course <id>', 'only this course')
    .action(lazy(() => import('./commands/export.js')));
  withCourse(cli.command('stats'))
    .description("compare the topics of low and high ratings: Box's M, MANOVA and univariate tests")
    .addOption(
      new Option('--by <rating>', "group reviews by their own rating, or by their course's mean")
        .choices(['review', 'course'])
        .default('review'),
    )
    .option('--json', 'print the result as JSON')
    .action(lazy(() => import('./commands/stats.js')));
  withCourse(cli.command('score'))
    .description('print the fuzzy comprehensive score of each course')
    .addOption(
      new Option('--period <length>', 'score each week or month')
        .choices(['all', 'month', 'week'])
        .default('all'),
    )
    .option('--json', 'print JSON lines')
    .action(lazy(() => import('./commands/score.js')));
  withCourse(cli.command('advise'))
    .description('rank the things to improve in each course, with the sentences behind them')
    .option('--top <count>', 'things for each course', wholeNumber(1, 100), 3)
    .option('--json', 'print JSON lines')
    .action(lazy(() => import('./commands/advise.js')));
  withStore(cli.command('weights'))
    .description("show the score's weights, or set them by AHP from pairwise judgements")
    .argument('[matrix]', 'a square table, with the criteria along its top and down its side')
    .option('--json', 'print the result as JSON')
    .action(lazy(() => import('./commands/weights.js')));
  withStore(withTable(cli.command('catalogue')))
    .description('give courses titles and disciplines, and join the ids that sources use for them')
    .argument('[file]', 'rows with course_id, and title, discipline, aliases or org_id')
    .option('--clear', 'remove the catalogue')
    .action(lazy(() => import('./commands/catalogue.js')));
}
