import { ModelDirectory } from '@coursepulse/inference';
import { activateTopicModel } from '@coursepulse/pipeline';
import { TopicModel } from '@coursepulse/topics';
import type { StoreOptions } from '../options.js';
import { ACTIVE, note, print } from '../output.js';
import { locate, withWarehouse } from '../store.js';

export default async function activate(folder: string, options: StoreOptions): Promise<void> {
  const directory = ModelDirectory.read(folder);
  // A model that would stop the workers is refused here.
  const model = await TopicModel.fromDirectory(directory, 1);
  await model.close();
  await withWarehouse(locate(options), 'write', (warehouse) => activateTopicModel(warehouse, directory));
  await print([model.version]);
  note(ACTIVE);
}
