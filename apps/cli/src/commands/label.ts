import { UserError } from '@coursepulse/core';
import type { TextKind } from '@coursepulse/events';
import { SentimentModel } from '@coursepulse/sentiment';
import { LeftOut } from '../left-out.js';
import type { ModelOptions, TableOptions } from '../options.js';
import { print } from '../output.js';
import { readTextRows, type TextRow } from '../text-rows.js';

type Options = ModelOptions & TableOptions & { binary?: boolean };

interface Labeller {
  label(rows: TextRow[]): object[] | Promise<object[]>;
  close?(): Promise<void>;
}

const KIND_OF = { topic: 'review', sentiment: 'review', tweet: 'tweet', post: 'post' } as const;

function sentimentLabeller(kind: TextKind, binary?: boolean): Labeller {
  const model = SentimentModel.bundled(kind);
  return { label: (rows) => rows.map((row) => model.score(row, binary)) };
}

async function topicLabeller(options: Options): Promise<Labeller> {
  const model = await (await import('../topic-model.js')).openTopicModel(options);
  return {
    label: async (rows) =>
      (await model.classify(rows)).map((topic) => ({ ...topic, topic_model: model.version })),
    close: () => model.close(),
  };
}

export default async function label(
  task: keyof typeof KIND_OF,
  file: string,
  options: Options,
): Promise<void> {
  if (task === 'topic' && options.binary)
    throw new UserError('--binary applies to sentiment, not to topics.');
  if (task !== 'topic' && options.model) throw new UserError('--model applies only to topics.');
  const kind = KIND_OF[task];
  const labeller = task === 'topic' ? await topicLabeller(options) : sentimentLabeller(kind, options.binary);

  const leftOut = new LeftOut();
  let usable = 0;
  try {
    for await (const rows of readTextRows(file, { optional: [`${kind}_id`] }, options)) {
      const labels = await labeller.label(rows);
      for (const { line, error } of rows) {
        if (error) leftOut.add(line, error);
        else usable++;
      }
      await print(
        rows.map(({ columns, text, language, error }, i) =>
          JSON.stringify({ ...columns, text, language, ...labels[i], error }),
        ),
      );
    }
  } finally {
    await labeller.close?.();
  }
  leftOut.report();
  if (usable === 0) throw new UserError('No row was usable.');
}
