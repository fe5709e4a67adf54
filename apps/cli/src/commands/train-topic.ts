import { readSettings } from '@coursepulse/core';
import { Encoder } from '@coursepulse/inference';
import { ENGLISH } from '@coursepulse/text';
import { type TopicExample, trainTopicHead } from '@coursepulse/topics';
import { activateModels } from '@coursepulse/warehouse';
import { LeftOut } from '../left-out.js';
import type { StoreOptions, TableOptions } from '../options.js';
import { note, plural, print } from '../output.js';
import { locate, withWarehouse } from '../store.js';
import { readTextRows } from '../text-rows.js';

async function readExamples(file: string, options: TableOptions): Promise<TopicExample[]> {
  const examples: TopicExample[] = [];
  const leftOut = new LeftOut();
  // "Labs" and "labs" are one topic, spelt as it first appears.
  const spellings = new Map<string, string>();
  for await (const rows of readTextRows(file, { required: ['topic'] }, options)) {
    for (const {
      line,
      text,
      language,
      error,
      columns: { topic },
    } of rows) {
      if (error || !topic) leftOut.add(line, error ?? 'topic is missing');
      else if (language !== ENGLISH) leftOut.add(line, 'the text has no English words');
      else {
        const key = topic.toLowerCase();
        if (!spellings.has(key)) spellings.set(key, topic);
        examples.push({ text, topic: spellings.get(key)! });
      }
    }
  }
  leftOut.report();
  return examples;
}

export default async function trainTopic(file: string, options: StoreOptions & TableOptions): Promise<void> {
  const examples = await readExamples(file, options);
  note(`Training on ${plural(examples.length, 'sentence')}.`);
  await withWarehouse(locate(options), 'write', async (warehouse) => {
    const encoder = new Encoder(readSettings().COURSEPULSE_THREADS);
    const head = await trainTopicHead(encoder, examples).finally(() => encoder.close());
    await activateModels(warehouse, 'topic', [{ org_id: '', course_id: '', file: head.file }]);
    await print([
      `Learned ${head.topics.length} topics: ${head.topics.join(', ')}`,
      head.heldOutF1 === null
        ? 'There are too few sentences to estimate accuracy.'
        : `Macro-F1 on a held-out fifth: ${head.heldOutF1.toFixed(3)}`,
    ]);
  });
  note(
    'The model is active. Run your review files again to relabel them, and restart any topic-classifier worker.',
  );
}
