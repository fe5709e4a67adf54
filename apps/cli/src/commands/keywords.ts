import { UserError } from '@coursepulse/core';
import { splitWords } from '@coursepulse/inference';
import { activateKeywords, activeKeywords } from '@coursepulse/pipeline';
import type { StoreOptions } from '../options.js';
import { activeNote, note, print } from '../output.js';
import { absentFolder, locate, withWarehouse } from '../store.js';

export default async function keywords(
  given: string[],
  options: StoreOptions & { clear?: boolean },
): Promise<void> {
  if (given.length === 0 && !options.clear) {
    const { model } = absentFolder(options)
      ? await activeKeywords()
      : await withWarehouse(locate(options), 'read', activeKeywords);
    if (model.length === 0) note('No keywords are set, so every tweet passes the filter.');
    return print(model);
  }
  if (given.length > 0 && options.clear) throw new UserError('Give keywords or --clear, but not both.');
  const phrases = given
    .flatMap((text) => text.split(','))
    .map((phrase) => phrase.trim())
    .filter(Boolean);
  if (
    phrases.length < Math.min(given.length, 1) ||
    phrases.some((phrase) => splitWords(phrase).length === 0)
  ) {
    throw new UserError('Each keyword must hold a word.');
  }
  await withWarehouse(locate(options), 'write', (warehouse) => activateKeywords(warehouse, phrases));
  note(activeNote('filter'));
}
