import type { Warehouse } from './warehouse.js';

/** Adds subjects, or the digests of dead letters, to the suppression list. */
export async function suppress(
  warehouse: Warehouse,
  digests: readonly string[],
  isSubject: boolean,
): Promise<void> {
  const listed = new Set(await suppressed(warehouse));
  await warehouse.insert(
    'forgotten',
    ['digest', 'is_subject'],
    [...new Set(digests)].filter((digest) => !listed.has(digest)).map((digest) => [digest, isSubject]),
  );
}

export async function suppressed(warehouse: Warehouse, only?: 'subjects'): Promise<string[]> {
  const rows = await warehouse.query<{ digest: string }>(
    `SELECT DISTINCT digest FROM forgotten ${only ? 'WHERE is_subject' : ''} ORDER BY digest`,
  );
  return rows.map(({ digest }) => digest);
}

/** Rises whenever the list grows. */
export async function suppressionMark(warehouse: Warehouse): Promise<number> {
  const [row] = await warehouse.query<{ mark: number }>('SELECT toFloat64(count()) AS mark FROM forgotten');
  return row!.mark;
}
