import { UserError } from '@coursepulse/core';
import { activateDocuments, activateThreads } from '@coursepulse/pipeline';
import type { CourseOptions } from '../forum-options.js';
import { readKnowledge } from '../knowledge-files.js';
import type { StoreOptions, TableOptions } from '../options.js';
import { activeNote, note, plural, print } from '../output.js';
import { locate, withWarehouse } from '../store.js';

type Options = StoreOptions & TableOptions & CourseOptions & { threads: boolean; clear?: boolean };

export default async function knowledge(paths: string[], options: Options): Promise<void> {
  if (options.clear && paths.length > 0) throw new UserError('--clear takes no paths.');
  const entries = await readKnowledge(paths, options);
  const scope = { org_id: options.org ?? '', course_id: options.course ?? '' };
  const replaces = options.clear ?? paths.length > 0;
  const threads = await withWarehouse(locate(options), 'write', async (warehouse) => {
    if (replaces) await activateDocuments(warehouse, scope, entries);
    return activateThreads(warehouse, scope, options.threads && !options.clear);
  });
  const documents = replaces ? plural(entries.length, 'passage') : 'the same documents';
  await print([`Replies are drafted from ${documents} and ${plural(threads, 'answered thread')}.`]);
  note(activeNote('knowledge base'));
}
