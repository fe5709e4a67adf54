import { type Command, InvalidArgumentError, Option } from 'commander';
import { DEFAULT_POLICY, type Preset, PRESETS } from '@coursepulse/tracing/presets';
import { between, wholeNumber } from './options.js';

export interface TracingOptions {
  preset: Preset;
  epochs?: number;
  units?: number;
  seed?: number;
  similarity: number;
  ownShare: number;
  band: [number, number];
  recommendations: number;
}

function band(text: string): [number, number] {
  const [low = NaN, high = NaN, ...rest] = text.split(/[-–,]/).map(Number);
  if (low > 0 && low < high && high < 1 && rest.length === 0) return [low, high];
  throw new InvalidArgumentError('Write it as LOW-HIGH, both between 0 and 1, such as 0.6-0.8.');
}

export function withTracingTraining(command: Command): Command {
  return command
    .option('--course <id...>', 'only these courses')
    .option('--catalogue', 'train one model for all the courses, which share skills and exercises')
    .addOption(
      new Option(
        '--preset <name>',
        "DKT blended with Elo, the paper's DKT, or Elo alone, which needs no TensorFlow",
      )
        .choices(PRESETS)
        .default('default'),
    )
    .option('--epochs <count>', 'the most passes over the attempts', wholeNumber(1, 1_000))
    .option('--units <count>', 'LSTM units', wholeNumber(1, 1_024))
    .option('--seed <number>', 'seeds all randomness (default: 1)', wholeNumber(0, 2_000))
    .optionsGroup('Recommendations:')
    .option(
      '--similarity <cosine>',
      'the least cosine between similar learners',
      between(0, 1),
      DEFAULT_POLICY.similarity,
    )
    .option(
      '--own-share <share>',
      "the share of a learner's own knowledge in the blend",
      between(0, 1),
      DEFAULT_POLICY.ownShare,
    )
    .option('--band <low-high>', 'predicted success', band, DEFAULT_POLICY.band)
    .option(
      '--recommendations <count>',
      'exercises for each learner',
      wholeNumber(1, 50),
      DEFAULT_POLICY.count,
    );
}
