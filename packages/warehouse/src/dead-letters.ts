import type { Warehouse } from './warehouse.js';

export interface StoredLetter {
  id: string;
  worker: string;
  topic: string;
  position: string;
  reason: string;
  payload: string;
  payload_size: number;
  payload_digest: string;
  rejected_at: string;
  replayed: boolean;
}

export interface LetterFilter {
  /** Ids, or their beginnings. */
  ids: string[];
  worker?: string;
  topic?: string;
  /** Part of the reason, in any letter case. */
  reason?: string;
  since?: string;
  /** Whether those that have been replayed count too. */
  replayed?: boolean;
}

function selection({
  ids,
  worker = '',
  topic = '',
  reason = '',
  since = '1970-01-01',
  replayed,
}: LetterFilter): [string, Record<string, unknown>] {
  const where = `(empty({ids:Array(String)}) OR arrayExists(start -> startsWith(id, start), {ids:Array(String)}))
    AND {worker:String} IN ('', worker) AND {topic:String} IN ('', topic) AND positionCaseInsensitive(reason, {reason:String}) > 0
    AND rejected_at >= parseDateTime64BestEffort({since:String}, 3, 'UTC') ${replayed ? '' : 'AND NOT replayed'}`;
  return [`FROM dead_letters WHERE ${where}`, { ids, worker, topic, reason, since }];
}

const FIELDS = '* REPLACE toFloat64(payload_size) AS payload_size';

export function latestLetters(
  warehouse: Warehouse,
  filter: LetterFilter,
  limit: number,
): Promise<StoredLetter[]> {
  const [from, params] = selection(filter);
  return warehouse.query(
    `SELECT ${FIELDS} ${from} ORDER BY rejected_at DESC, position LIMIT ${limit}`,
    params,
  );
}

export interface LetterGroup extends Pick<StoredLetter, 'worker' | 'topic' | 'reason'> {
  letters: number;
  total: number;
}

/** The commonest causes, each with the number of all letters that match. */
export function letterGroups(
  warehouse: Warehouse,
  filter: LetterFilter,
  limit: number,
): Promise<LetterGroup[]> {
  const [from, params] = selection(filter);
  return warehouse.query(
    `SELECT worker, topic, reason, toFloat64(count()) AS letters, sum(letters) OVER () AS total ${from}
     GROUP BY worker, topic, reason ORDER BY letters DESC, reason LIMIT ${limit}`,
    params,
  );
}

const LETTERS_A_PAGE = 2_000;

/** The letters that match now, in the order of their positions, so that a record's edits are sent again in order. */
export async function* lettersInOrder(
  warehouse: Warehouse,
  filter: LetterFilter,
): AsyncGenerator<StoredLetter[]> {
  const [from, params] = selection(filter);
  const order =
    "ORDER BY replaceRegexpOne(position, '[0-9#]+$', ''), toUInt64OrZero(extract(position, '([0-9]+)(?:#[0-9]+)?$')), id";
  const all = await warehouse.query<{ id: string }>(`SELECT id ${from} ${order}`, params);
  for (const page of warehouse.slices(all, LETTERS_A_PAGE))
    yield await warehouse.query(
      `SELECT ${FIELDS} FROM dead_letters WHERE id IN {ids:Array(String)} ${order}`,
      {
        ids: page.map(({ id }) => id),
      },
    );
}

export function noteReplayed(warehouse: Warehouse, letters: readonly StoredLetter[]): Promise<void> {
  return warehouse.insert(
    'dead_letter_replays',
    ['id', 'rejected_at'],
    letters.map(({ id, rejected_at }) => [id, rejected_at]),
  );
}
