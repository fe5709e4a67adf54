import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { activate } from '@coursepulse/pipeline';
import { Warehouse } from '@coursepulse/warehouse';
import { ok } from '../support/cli.js';
import { untrainedDkt } from '../support/tracing.js';
import { DKT_COURSE, SKILLS } from './input.js';

export const SAME_KEY = { COURSEPULSE_PSEUDONYM_KEY: 'the same key for every run' };

/** Makes an embedded store in `folder`, with a knowledge base and a DKT model. */
export async function prepareStore(folder, scratch) {
  const faq = join(scratch, 'faq.csv');
  writeFileSync(faq, 'question,answer\nWhen is the assignment due?,On Sunday.\n');
  await ok(['knowledge', faq, '--data', folder], { env: SAME_KEY });
  const warehouse = await Warehouse.open({ folder });
  await activate(warehouse, 'tracing', untrainedDkt(SKILLS, DKT_COURSE), [
    { org_id: '', course_id: DKT_COURSE },
  ]).finally(() => warehouse.close());
}

export const runArguments = (folder, files) => [
  ...['run', '--data', folder],
  ...files.flatMap(({ kind, path }) => [`--${kind}s`, path]),
];
