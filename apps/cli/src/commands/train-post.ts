import { basename } from 'node:path';
import { UserError } from '@coursepulse/core';
import { entriesOf } from '@coursepulse/curation/names';
import {
  analyse,
  learnable,
  MIN_OF_A_CLASS,
  saveForum,
  scoresOf,
  trainForum,
  voiceOf,
} from '@coursepulse/curation/training';
import { code } from '@coursepulse/fine-tuning/launch';
import { activate } from '@coursepulse/pipeline';
import { ENGLISH } from '@coursepulse/text';
import { MIN_HELD_OUT } from '@coursepulse/training';
import { figure, table } from '../comparison-report.js';
import { withForum } from '../forum-model.js';
import type { CourseOptions, RuleOptions } from '../forum-options.js';
import type { StoreOptions, TableOptions } from '../options.js';
import { activeNote, note, plural, print } from '../output.js';
import { type PostExample, readPostExamples } from '../post-examples.js';
import { locate, withWarehouse } from '../store.js';

type Options = StoreOptions & TableOptions & CourseOptions & RuleOptions;

async function examplesIn(file: string, options: Options): Promise<PostExample[]> {
  const all = await readPostExamples(file, options);
  const fits = (wanted?: string, given?: string): boolean => !wanted || !given || wanted === given;
  const examples = all.filter(
    ({ language, course, columns }) =>
      language === ENGLISH && fits(options.course, course) && fits(options.org, columns.org_id),
  );
  if (examples.length < all.length)
    note(
      `Left out ${plural(all.length - examples.length, 'post')} in another language or of another course.`,
    );
  const learnt = learnable(examples);
  const need = `${MIN_HELD_OUT} labelled English posts, with ${MIN_OF_A_CLASS} in each of two classes`;
  if (learnt.length === 0)
    throw new UserError(`There is too little to learn from: a dimension needs ${need}.`);
  const given = new Set(examples.flatMap(({ truth }) => entriesOf(truth).map(([name]) => name)));
  const lacking = [...given].filter((name) => !learnt.includes(name));
  if (lacking.length > 0) note(`Left ${lacking.join(', ')} to the bundled model: a dimension needs ${need}.`);
  return examples;
}

export default async function trainPost(file: string, options: Options): Promise<void> {
  const examples = await examplesIn(file, options);
  await withWarehouse(locate(options), 'write', () => Promise.resolve());
  note(`Training on ${plural(examples.length, 'post')}.`);
  const endpoint = await withForum(
    options,
    async (judge, llm) => {
      (await judge(examples)).forEach(({ belief = {} }, i) => (examples[i]!.second = voiceOf(belief)));
      return (
        llm && { model: llm.model, voices: await Promise.all(examples.map(({ text }) => analyse(llm, text))) }
      );
    },
    'bundled',
  );
  const failed = endpoint?.voices.filter((voice) => !voice).length;
  if (failed)
    note(
      `The endpoint failed on ${plural(failed, 'post')}. Its weights come from the others, if they are enough.`,
    );

  const { model, guesses } = trainForum('post', examples, { rule: options.rule, endpoint });
  const scores = scoresOf(guesses);
  const lines = table([
    ['dimension', 'macro-F1', 'own weight', 'bundled weight', ...(endpoint ? ['endpoint weight'] : [])],
    ...entriesOf(model.stage).map(([name, { weights }]) => [
      name,
      scores[name] ? figure(scores[name].macro_f1) : '',
      ...[
        weights.local,
        weights.second,
        ...(endpoint ? [model.endpoint?.stage[name]?.weights.second] : []),
      ].map((weight) => weight?.toFixed(2) ?? ''),
    ]),
  ]);
  const summary = `Learned from ${plural(examples.length, 'post')}, with the ${options.rule} rule. Macro-F1 is with the chain cross-validated and no endpoint.`;
  const card = `# Model card: post\n\nTrained by coursepulse on ${code(basename(file))}. ${summary}\n\n\`\`\`${lines.join('\n')}\n\`\`\`\n`;
  const scope = { org_id: options.org ?? '', course_id: options.course ?? '' };
  await withWarehouse(locate(options), 'write', (warehouse) =>
    activate(warehouse, 'forum-model', saveForum(model, card), [scope]),
  );
  await print([summary, ...lines]);
  note(activeNote());
}
