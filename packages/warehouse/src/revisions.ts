import { least } from 'd3-array';
import { listParameter, type Warehouse } from './warehouse.js';

export interface Content {
  id: string;
  digest: string;
  /** The source's own edit counter or edit time, if it gives one. */
  stated?: number;
  deleted: boolean;
}

interface Entry {
  id: string;
  digest: string;
  revision: number;
}

/** Room for the edits that a source makes without changing its stated revision. */
const STEP = 1_000;

function nextRevision({ stated, deleted }: Content, known: Entry[]): number {
  const base = (stated ?? 0) * STEP;
  // A deletion with no stated revision follows everything; other content follows its own stated revision.
  const ceiling = stated !== undefined ? base + STEP : deleted ? Infinity : Math.max(STEP, known.length + 1);
  return (
    known.reduce(
      (highest, { revision }) => (revision < ceiling ? Math.max(highest, revision) : highest),
      base,
    ) + 1
  );
}

/**
 * Gives each content its revision. Few sources number their edits, so order of first sight stands in: new
 * content for a known id is an edit, and content seen before keeps its old revision, so a replay undoes nothing.
 */
export async function assignRevisions(warehouse: Warehouse, contents: readonly Content[]): Promise<number[]> {
  const history = new Map(contents.map(({ id }): [string, Entry[]] => [id, []]));
  const rows = await warehouse.lookUp<string, Entry>(
    `SELECT id, digest, toFloat64(revision) AS revision FROM revisions WHERE id IN ${listParameter('ids')}`,
    [...history.keys()],
    (ids) => ({ ids: ids.join() }),
  );
  // A content that was entered twice keeps its lowest revision. GROUP BY would slow a small look-up by half.
  for (const copies of Map.groupBy(rows, ({ id, digest }) => id + digest).values()) {
    const lowest = least(copies, ({ revision }) => revision)!;
    history.get(lowest.id)!.push(lowest);
  }

  const added: Entry[] = [];
  const revisions = contents.map((content) => {
    const known = history.get(content.id)!;
    const seen = known.find(({ digest }) => digest === content.digest);
    if (seen) return seen.revision;
    const entry = { id: content.id, digest: content.digest, revision: nextRevision(content, known) };
    known.push(entry);
    added.push(entry);
    return entry.revision;
  });
  await warehouse.insert(
    'revisions',
    ['id', 'digest', 'revision'],
    added.map(({ id, digest, revision }) => [id, digest, revision]),
  );
  return revisions;
}
