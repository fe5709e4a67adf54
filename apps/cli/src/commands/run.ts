import { readSettings } from '@coursepulse/core';
import { openEmbedded, owning } from '@coursepulse/pipeline';
import { conclude, feedInputs } from '../inputs.js';
import type { InputOptions, StoreOptions } from '../options.js';
import { note, plural, print } from '../output.js';
import { locate, withWarehouse } from '../store.js';

export default async function run(options: InputOptions & StoreOptions): Promise<void> {
  const tally = await feedInputs(options, (batches, counts) =>
    withWarehouse(locate(options), 'write', (warehouse) =>
      owning(async (own) => (await openEmbedded(warehouse, readSettings(), own))(batches, counts)),
    ),
  );

  const { read, stored, duplicate, rejected, skipped, edits, coldCourses } = tally;
  await print([
    options.json
      ? JSON.stringify({ read, stored, duplicate, rejected, skipped, edits })
      : `read ${read} = stored ${stored} + duplicate ${duplicate} + rejected ${rejected} + skipped ${skipped}`,
  ]);
  if (edits > 0)
    note(`${plural(edits, 'stored row')} replaced or withdrew an earlier record with the same id.`);
  if (rejected > 0) note('The rejected rows are in the view dead_letters.');
  if (coldCourses.size > 0) {
    note(
      `The attempts of ${plural(coldCourses.size, 'course')} were traced by the cold-start Elo model. For better predictions, ` +
        'run `coursepulse train tracing FILE` on past attempts.',
    );
  }
  conclude(tally, options);
}
