import { Argument, type Command, Option } from 'commander';
import { UNITS } from '@coursepulse/sentiment/names';
import { fineTuneOptions } from './fine-tune-options.js';
import { withCourse, withPostEvaluation, withRule } from './forum-options.js';
import { lazy } from './lazy.js';
import {
  between,
  svgFile,
  wholeNumber,
  withDates,
  withModel,
  withReport,
  withStore,
  withTable,
} from './options.js';
import { withGrid, withSentimentTraining } from './sentiment-options.js';
import { withTracingTraining } from './tracing-options.js';

export function addModels(cli: Command): void {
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
  withSentimentTraining(withStore(withTable(train.command('sentiment'))))
    .description('learn sentiment from labels or from star ratings')
    .argument('<file>', 'rows with the column text, and sentiment or rating')
    .action(lazy(() => import('./commands/train-sentiment.js')));
  withRule(withCourse(withStore(withTable(train.command('post')))))
    .description("learn a forum's own labels, and how far to trust each voice")
    .argument('<file>', 'posts with the column text, and any of the label columns of the view posts')
    .action(lazy(() => import('./commands/train-post.js')));
  withTracingTraining(withStore(withDates(withTable(train.command('tracing')))))
    .description('learn to predict answers and to recommend exercises, for each course')
    .argument('[file]', 'exercise attempts (default: those in the store)')
    .action(lazy(() => import('./commands/train-tracing.js')));

  const evaluate = cli.command('evaluate').description('score a model, or compare two columns of labels');
  withReport(withModel(withTable(evaluate.command('topic'))))
    .description('score the topic model: accuracy, precision, recall, F1 and calibration')
    .argument('<file>', 'sentences, in the columns text and topic')
    .action(lazy(() => import('./commands/evaluate-topic.js')));
  withGrid(withReport(withStore(withTable(evaluate.command('sentiment')))))
    .description('score the sentiment model, and cross-validate classifier × n-grams × knowledgebase')
    .argument('<file>', 'rows with the column text, and sentiment or rating')
    .option('--roc <file.svg>', 'draw ROC curves', svgFile)
    .action(lazy(() => import('./commands/evaluate-sentiment.js')));
  withPostEvaluation(withStore(withTable(evaluate.command('post'))))
    .description(
      'score the forum model, and compare local, generic, fused and fine-tuned ones in three settings',
    )
    .argument('<file>', 'labelled posts; the settings also use course_id, domain and author_id')
    .action(lazy(() => import('./commands/evaluate-post.js')));
  withStore(withDates(withTable(evaluate.command('tracing'))))
    .description('score predictions against Elo and BKT, and DKT-CF against DKT, KS-CF and UserCF')
    .argument('<file>', 'attempts of learners that the model has not seen')
    .option('--train <file>', 'attempts for BKT and UserCF to learn from (default: cross-validate them)')
    .option('--json', 'print the result as JSON, a line for each course')
    .action(lazy(() => import('./commands/evaluate-tracing.js')));
  withReport(withTable(evaluate.command('agreement')))
    .description("percent agreement and Cohen's kappa between two columns")
    .argument('<file>')
    .argument('<column>')
    .argument('<other-column>')
    .action(lazy(() => import('./commands/evaluate-agreement.js')));

  withStore(cli.command('uncertain'))
    .description('print the stored texts whose sentiment is least certain, as CSV to label')
    .addArgument(new Argument('<kind>').choices(UNITS))
    .option('--limit <count>', 'how many', wholeNumber(1, 100_000), 200)
    .action(lazy(() => import('./commands/uncertain.js')));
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
