import { ModelDirectory } from '@coursepulse/inference';
import { checkModel, publish as store } from '@coursepulse/pipeline';
import type { StoreOptions } from '../options.js';
import { note, print } from '../output.js';
import { locate, withWarehouse } from '../store.js';

export default async function publish(folder: string, options: StoreOptions): Promise<void> {
  const model = await checkModel(ModelDirectory.read(folder));
  await withWarehouse(locate(options), 'write', (warehouse) => store(warehouse, model));
  await print([model.id]);
  note(`The ${model.family} model is published. \`coursepulse models activate ${model.id}\` puts it to use.`);
}
