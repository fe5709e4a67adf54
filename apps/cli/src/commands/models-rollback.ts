import { type Family, rollBack } from '@coursepulse/pipeline';
import { requireStore } from '../deployment.js';
import type { CourseOptions } from '../forum-options.js';
import { placeName } from '../model-places.js';
import type { StoreOptions } from '../options.js';
import { activeNote, note, print } from '../output.js';
import { locate, withWarehouse } from '../store.js';

export default async function rollback(family: Family, options: StoreOptions & CourseOptions): Promise<void> {
  requireStore(options);
  const undone = await withWarehouse(locate(options), 'write', (warehouse) =>
    rollBack(warehouse, family, { org_id: options.org, course_id: options.course }),
  );
  await print(
    undone.map(
      ({ from, to }) =>
        `${family} for ${placeName(from)}: from ${from.model} to ${to?.model ?? 'the default'}`,
    ),
  );
  note(activeNote('earlier choice'));
}
