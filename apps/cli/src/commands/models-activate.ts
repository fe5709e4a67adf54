import { existsSync } from 'node:fs';
import { ModelDirectory } from '@coursepulse/inference';
import { activateAt, checkModel, findModel } from '@coursepulse/pipeline';
import { activations } from '@coursepulse/warehouse';
import { type PlaceOptions, placeName, placesFor } from '../model-places.js';
import type { StoreOptions } from '../options.js';
import { activeNote, note, print } from '../output.js';
import { locate, withWarehouse } from '../store.js';

export default async function activate(name: string, options: StoreOptions & PlaceOptions): Promise<void> {
  const given = existsSync(name) ? await checkModel(ModelDirectory.read(name)) : undefined;
  await withWarehouse(locate(options), 'write', async (warehouse) => {
    const { id, version, family, content } = given ?? (await findModel(warehouse, name));
    const places = placesFor(
      family,
      options,
      (await activations(warehouse)).filter(({ model }) => model === id),
    );
    await activateAt(warehouse, content, places);
    await print([version]);
    note(activeNote(`${family} model for ${places.map(placeName).join(', ')}`));
  });
}
