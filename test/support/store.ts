import { PUBLIC_VIEWS } from '../../packages/warehouse/src/dictionary/index.js';
import { contentsOf, inStore } from './cli.js';

/** Every row of every table, as sorted JSON. */
export async function tablesOf(warehouse) {
  const tables = await warehouse.query(
    "SELECT name FROM system.tables WHERE database = currentDatabase() AND engine LIKE '%MergeTree'",
  );
  return contentsOf(
    warehouse,
    tables.map(({ name }) => name),
  );
}

/** The same for each documented view that takes no parameter. */
export const viewsIn = (folder) =>
  inStore(folder, (warehouse) =>
    contentsOf(
      warehouse,
      PUBLIC_VIEWS.filter((view) => view !== 'mastery_as_of'),
      '* EXCEPT as_of',
    ),
  );
