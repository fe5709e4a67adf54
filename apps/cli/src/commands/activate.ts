import { ModelDirectory } from '@coursepulse/inference';
import { activate } from '@coursepulse/pipeline';
import { TopicModel } from '@coursepulse/topics';
import type { StoreOptions } from '../options.js';
import { activeNote, note, print } from '../output.js';
import { locate, withWarehouse } from '../store.js';

export default async function activateFolder(folder: string, options: StoreOptions): Promise<void> {
  const directory = ModelDirectory.read(folder);
  // A model that would stop the workers is refused here.
  const model = await TopicModel.fromDirectory(directory, 1);
  await model.close();
  await withWarehouse(locate(options), 'write', (warehouse) => activate(warehouse, 'topic', directory));
  await print([model.version]);
  note(activeNote('topic-classifier'));
}
