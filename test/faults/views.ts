import { refreshRollups, Warehouse } from '@coursepulse/warehouse';
import { PUBLIC_VIEWS } from '../../packages/warehouse/src/dictionary/index.js';

/** When a rollup was computed, and when a record was rejected. */
const CLOCKS = new Set(['as_of', 'rejected_at']);
/** A summary may add its terms in any order. Records, mastery and recommendations must agree to the last bit. */
const EXACT =
  /^(reviews|review_sentences|tweets|tweet_aspects|posts|attempts|mastery(_history|_as_of)?|recommendations)$/;
const TOLERANCE = 1e-9;
const FILLED = ['review_sentences', 'tweets', 'forum_interventions', 'mastery', 'recommendations'];

/** Every row of every documented view, as sorted text. */
export async function readViews(location) {
  const warehouse = await Warehouse.open(location);
  try {
    await refreshRollups(warehouse);
    const views = {};
    for (const view of PUBLIC_VIEWS) {
      const source = view === 'mastery_as_of' ? `${view}(moment = '2026-01-05 06:00:00')` : view;
      const rows = await warehouse.query(`SELECT * FROM ${source}`);
      views[view] = rows
        .map((row) => JSON.stringify(row, (key, value) => (CLOCKS.has(key) ? undefined : value)))
        .sort();
    }
    return views;
  } finally {
    await warehouse.close();
  }
}

function close(a, b) {
  if (typeof a === 'number' && typeof b === 'number')
    return Math.abs(a - b) <= TOLERANCE * Math.max(1, Math.abs(a));
  if (!a || !b || typeof a !== 'object') return a === b;
  return Object.keys({ ...a, ...b }).every((key) => close(a[key], b[key]));
}

/** One line for each view that differs. */
export function differences(expected, found) {
  const empty = FILLED.find((view) => expected[view].length === 0);
  if (empty)
    throw new Error(`The undisturbed run left ${empty} empty, so the comparison would show nothing.`);
  return PUBLIC_VIEWS.flatMap((view) => {
    const [want, got] = [expected[view], found[view]];
    const same = (a, b) => a === b || (a && b && !EXACT.test(view) && close(JSON.parse(a), JSON.parse(b)));
    const at = (want.length >= got.length ? want : got).findIndex((_, i) => !same(want[i], got[i]));
    if (at < 0) return [];
    return `${view}: ${got.length} rows for ${want.length}; expected ${want[at]?.slice(0, 300)}, found ${got[at]?.slice(0, 300)}`;
  });
}
