import { readSettings, UserError } from '@coursepulse/core';
import { Classifier } from '@coursepulse/inference';
import { LeftOut } from '../left-out.js';
import type { ModelOptions, TableOptions } from '../options.js';
import { print } from '../output.js';
import type { TextRow } from '../text-rows.js';

type Options = ModelOptions & TableOptions & { binary?: boolean };

const KIND_OF = { topic: 'review', sentiment: 'review', tweet: 'tweet', post: 'post' } as const;

const BLOCKS_AHEAD = 3;

async function printLabels(
  blocks: AsyncIterable<TextRow[]>,
  labelRows: (rows: TextRow[]) => Promise<object[]>,
): Promise<void> {
  const leftOut = new LeftOut();
  let usable = 0;
  const show = async (rows: TextRow[], labels: object[]): Promise<void> => {
    for (const { line, error } of rows) {
      if (error) leftOut.add(line, error);
      else usable++;
    }
    await print(
      rows.map(({ columns, text, language, error }, i) =>
        JSON.stringify({ ...columns, text, language, ...labels[i], error }),
      ),
    );
  };
  // Blocks are read and printed while the models' threads work on others. Each is printed after the one before.
  const shown: Promise<void>[] = [];
  try {
    for await (const rows of blocks) {
      const last = Promise.all([labelRows(rows), shown.at(-1)]).then(([labels]) => show(rows, labels));
      // A failure passes down the chain, and is thrown where that is awaited.
      last.catch(() => undefined);
      if (shown.push(last) > BLOCKS_AHEAD) await shown.shift();
    }
  } finally {
    await shown.at(-1);
  }
  leftOut.report();
  if (usable === 0) throw new UserError('No row was usable.');
}

async function labelFile(
  task: keyof typeof KIND_OF,
  file: string,
  options: Options,
  encoder?: Classifier,
): Promise<void> {
  const { inLargeBlocks, readTextRows } = await import('../text-rows.js');
  const kind = KIND_OF[task];
  const asRead = readTextRows(
    file,
    { optional: [`${kind}_id`, ...(task === 'post' ? ['org_id', 'course_id', 'author_role'] : [])] },
    options,
  );
  // Rows from a pipe are answered as they come.
  const blocks = file === '-' ? asRead : inLargeBlocks(asRead);
  if (task === 'topic') {
    if (options.binary) throw new UserError('--binary applies to sentiment, not to topics.');
    const model = await (await import('../topic-model.js')).openTopicModel(options, encoder);
    const classify = async (rows: TextRow[]): Promise<object[]> =>
      (await model.classify(rows)).map((topic) => ({ ...topic, topic_model: model.version }));
    return printLabels(blocks, classify).finally(() => model.close());
  }
  if (options.model) throw new UserError('--model applies only to topics.');
  if (task === 'post') {
    return (await import('../forum-model.js')).withForum(
      options,
      (judge) =>
        printLabels(blocks, async (rows) => (await judge(rows, options.binary)).map(({ labels }) => labels)),
      'all',
      encoder,
    );
  }
  const { withSentiment } = await import('../sentiment-model.js');
  return withSentiment(
    options,
    (labeller) =>
      printLabels(blocks, async (rows) => {
        const labels = await labeller.labelWholes(kind, rows, options.binary);
        return labels.map(({ whole, tweet }) => Object.assign(whole, tweet));
      }),
    encoder,
  );
}

export default async function label(
  task: keyof typeof KIND_OF,
  file: string,
  options: Options,
): Promise<void> {
  // The networks load on their own thread, while this one loads its libraries and opens the store.
  const encoder =
    options.model === undefined ? Classifier.bundled(readSettings().COURSEPULSE_THREADS).warm() : undefined;
  await labelFile(task, file, options, encoder).finally(() => encoder?.close());
}
