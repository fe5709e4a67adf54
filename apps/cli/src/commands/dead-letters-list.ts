import { latestLetters, type LetterFilter, letterGroups } from '@coursepulse/warehouse';
import { requireStore } from '../deployment.js';
import type { StoreOptions } from '../options.js';
import { columns, note, plural, print } from '../output.js';
import { locate, withWarehouse } from '../store.js';

const [CAUSES, ID_LENGTH] = [10, 12];

type Options = StoreOptions & Omit<LetterFilter, 'ids'> & { limit: number; json?: boolean };

export default async function list(ids: string[], options: Options): Promise<void> {
  requireStore(options);
  const filter = { ...options, ids };
  const [letters, groups] = await withWarehouse(locate(options), 'read', (warehouse) =>
    Promise.all([latestLetters(warehouse, filter, options.limit), letterGroups(warehouse, filter, CAUSES)]),
  );
  if (!groups[0]) {
    note('No dead letter matches.');
    return;
  }
  await print(
    options.json
      ? letters.map((letter) => JSON.stringify(letter))
      : [
          ...columns([
            ['letters', 'worker', 'topic', 'reason'],
            ...groups.map((group) => [`${group.letters}`, group.worker, group.topic, group.reason]),
          ]),
          '',
          ...columns([
            ['id', 'rejected (UTC)', 'position', 'reason'],
            ...letters.map(({ id, rejected_at, position, reason }) => [
              id.slice(0, ID_LENGTH),
              rejected_at.slice(0, 19),
              position,
              reason,
            ]),
          ]),
        ],
  );
  if (groups[0].total > letters.length)
    note(
      `These are the latest ${letters.length} of ${plural(groups[0].total, 'letter')}. --limit shows more.`,
    );
}
