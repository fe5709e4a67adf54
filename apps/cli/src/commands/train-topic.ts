import { readSettings, UserError } from '@coursepulse/core';
import { fineTune } from '@coursepulse/fine-tuning/launch';
import { Encoder } from '@coursepulse/inference';
import { activate } from '@coursepulse/pipeline';
import { requireSetUp } from '@coursepulse/tensorflow/setup';
import { ENGLISH } from '@coursepulse/text';
import { trainTopicHead } from '@coursepulse/topics/train';
import type { FineTuneOptions } from '../fine-tune-options.js';
import type { StoreOptions, TableOptions } from '../options.js';
import { activeNote, note, plural, print } from '../output.js';
import { locate, withWarehouse } from '../store.js';
import { readExamples } from '../topic-examples.js';
import { topicJob } from '../topic-job.js';
import { prepareModelFolder } from '../write-file.js';

type Options = StoreOptions & TableOptions & FineTuneOptions & { threshold?: number };

function report(topics: string[], part: string, heldOutF1?: number | null): Promise<void> {
  return print([
    `Learned ${topics.length} topics: ${topics.join(', ')}`,
    typeof heldOutF1 === 'number'
      ? `Macro-F1 on ${part}: ${heldOutF1.toFixed(3)}`
      : 'There are too few sentences to estimate accuracy, or to calibrate confidences.',
  ]);
}

async function trainHead(file: string, options: Options): Promise<void> {
  const examples = await readExamples(file, [ENGLISH], options);
  note(`Training on ${plural(examples.length, 'sentence')}.`);
  await withWarehouse(locate(options), 'write', async (warehouse) => {
    const encoder = new Encoder(readSettings().COURSEPULSE_THREADS);
    const head = await trainTopicHead(encoder, examples, options.threshold).finally(() => encoder.close());
    await activate(warehouse, 'topic', head.file);
    await report(head.topics, 'a held-out fifth', head.heldOutF1);
  });
}

async function trainNetwork(file: string, options: Options): Promise<void> {
  const { out, activate: inUse } = options;
  if (!inUse && !out) throw new UserError('--no-activate needs --out, or the model would be lost.');
  requireSetUp();
  const job = await topicJob(file, options);
  // Both places are tried now, and not after an hour's training. The store is not held meanwhile.
  if (out) prepareModelFolder(out);
  if (inUse) await withWarehouse(locate(options), 'write', () => Promise.resolve());

  note(`Training on ${plural(job.examples.length, 'sentence')}.`);
  await fineTune(job, async ({ directory, heldOut: [scores] }) => {
    if (out) directory.write(out);
    if (inUse)
      await withWarehouse(locate(options), 'write', (warehouse) => activate(warehouse, 'topic', directory));
    await report(job.outputs[0]!.labels, `${scores?.rows} held-out sentences`, scores?.macroF1);
  });
}

export default async function trainTopic(file: string, options: Options): Promise<void> {
  await (options.fineTune ? trainNetwork : trainHead)(file, options);
  if (options.activate) note(activeNote());
}
