import { readSettings, UserError } from '@coursepulse/core';
import { type Guess, meanOf, referralAt, referralCurve, scoresOf } from '@coursepulse/curation/training';
import { digest } from '@coursepulse/events';
import { ENGLISH } from '@coursepulse/text';
import { figure } from '../comparison-report.js';
import { withForum } from '../forum-model.js';
import type { PostEvaluationOptions } from '../forum-options.js';
import type { StoreOptions, TableOptions } from '../options.js';
import { note, plural, print } from '../output.js';
import { type PostExample, readPostExamples } from '../post-examples.js';
import { dimensionTable, percent, referralTable, settingTable } from '../post-report.js';
import { runSettings } from '../post-settings.js';

type Options = PostEvaluationOptions & StoreOptions & TableOptions;

/** The English posts to learn from and to test on. Without `--train`, a third of the authors are tested. */
async function split(posts: PostExample[], options: Options): Promise<[PostExample[], PostExample[]]> {
  const english = (all: PostExample[]): PostExample[] => all.filter(({ language }) => language === ENGLISH);
  const test = english(posts).filter(
    ({ group }) => options.train ?? parseInt(digest(group).slice(0, 8), 16) % 3 === 0,
  );
  const tested = new Set(test.map(({ text }) => text));
  const known = options.train ? await readPostExamples(options.train, options) : posts;
  return [english(known).filter(({ text }) => !tested.has(text)), test];
}

/** How far the level is from the true one, on average. */
function levelError(posts: PostExample[], levels: (number | null)[]): number | null {
  const gaps = posts.flatMap(({ truth: { urgency_1_7: label } }, i) =>
    label === undefined || !levels[i] ? [] : [Math.abs(label + 1 - levels[i])],
  );
  return gaps.length > 0 ? gaps.reduce((a, b) => a + b) / gaps.length : null;
}

export default async function evaluatePost(file: string, options: Options): Promise<void> {
  if (!options.settings && (options.train ?? options.folds ?? options.fineTune))
    throw new UserError(
      '--train, --folds and --fine-tune apply to the settings, which --no-settings leaves out.',
    );
  const posts = await readPostExamples(file, options);
  const [train, test] = await split(posts, options);
  const { judged, settings, generic } = await withForum(options, async (judge, endpoint) => ({
    judged: await judge(posts),
    settings: options.settings ? await runSettings(train, test, options, endpoint) : [],
    generic: endpoint?.model ?? 'zero-shot MiniLM',
  }));

  const guesses = judged.map(({ belief = {} }, i): Guess => ({ truth: posts[i]!.truth, belief }));
  const read = guesses.filter((_, i) => judged[i]!.belief);
  if (read.length === 0) throw new UserError('No post is in English, which is all that the models read.');
  if (read.length < posts.length)
    note(`${plural(posts.length - read.length, 'post')} could not be read, and count as wrong.`);
  const failed = judged.filter(({ labels }) => labels.second_voice === 'endpoint_failed').length;
  if (failed > 0) note(`The endpoint failed on ${plural(failed, 'post')}, which got the local result.`);

  const dimensions = scoresOf(guesses);
  const result = {
    forum_models: [...new Set(judged.map(({ labels }) => labels.forum_model))],
    rows: posts.length,
    macro_f1: meanOf(dimensions, 'macro_f1'),
    dimensions,
    urgency_1_7_error: levelError(
      posts,
      judged.map(({ labels }) => labels.urgency_1_7),
    ),
    referral: referralAt(read, readSettings().COURSEPULSE_REFER_BELOW ?? judged[0]!.referBelow),
    referral_curve: referralCurve(read),
    generic,
    settings,
  };
  const { threshold, referred, referred_of_interventions, decision_error } = result.referral;
  await print(
    options.json
      ? [JSON.stringify(result)]
      : [
          `${result.forum_models.join(', ')} on ${plural(result.rows, 'post')}`,
          `Mean macro-F1 ${figure(result.macro_f1)} over the paper's dimensions; mean absolute error of urgency_1_7 ${figure(result.urgency_1_7_error)}`,
          ...dimensionTable(dimensions),
          '',
          `The threshold in use, ${threshold}, refers ${percent(referred)} of posts (${percent(referred_of_interventions)} of interventions), and leaves a decision error of ${percent(decision_error)}`,
          ...referralTable(result.referral_curve),
          ...(settings.length > 0 ? ['', `Models trained afresh. The generic one is ${generic}.`] : []),
          ...settings.flatMap(settingTable),
        ],
  );
}
