import { program } from 'commander';
import { greatest, median } from 'd3-array';
import type { Query } from '@coursepulse/core';
import { evidenceFragment, livePage, parseEvidence } from '@coursepulse/report';
import { hasStore, migrate, refreshRollups, Warehouse } from '@coursepulse/warehouse';
import { fillStore } from './large-store.js';

const [folder = '', scale = '1'] = program
  .description("Times the dashboard's pages, and the queries behind them and behind their numbers.")
  .argument('<store>', 'filled with synthetic rows if it does not exist')
  .argument('[scale]', '1 is 10 million sentences and 50 million attempts')
  .parse().args;

async function timed<T>(work: () => Promise<T>): Promise<[seconds: number, result: T]> {
  const began = performance.now();
  const result = await work();
  return [(performance.now() - began) / 1_000, result];
}

const isNew = !hasStore(folder);
const warehouse = await Warehouse.open({ folder });
await migrate(warehouse);
if (isNew) await fillStore(warehouse, Number(scale));
const [refreshing, refreshed] = await timed(() => refreshRollups(warehouse));
console.log(`Refreshed ${refreshed} rollups in ${refreshing.toFixed(1)} s.`);

const results: Record<string, object> = {};
for (const id of [undefined, 'course-0', 'course-150']) {
  const asked: Parameters<Query>[] = [];
  const query: Query = (sql, params) => (asked.push([sql, params]), warehouse.query(sql, params));
  const [whole, page] = await timed(() =>
    livePage(query, '', id === undefined ? id : { org_id: '', course_id: id }),
  );

  // The first, middle and last number of each kind.
  const numbers = [...page.matchAll(/hx-get="\/evidence\?([^"]+)"/g)].map(([, search]) =>
    Object.fromEntries(new URLSearchParams(search!.replaceAll('&amp;', '&'))),
  );
  const kinds = Map.groupBy(numbers, (filter) => [filter.source, ...Object.keys(filter)].join());
  const chosen = [...kinds.values()].flatMap((all) => [
    ...new Set([all[0]!, all[all.length >> 1]!, all.at(-1)!]),
  ]);

  const times: [number, string][] = [];
  for (const [sql, params] of asked)
    times.push([(await timed(() => warehouse.query(sql, params)))[0], /FROM (\w+)/.exec(sql)![1]!]);
  for (const filter of chosen)
    times.push([(await timed(() => evidenceFragment(query, parseEvidence(filter), 0)))[0], filter.title!]);
  const [slowest, which] = greatest(times, ([seconds]) => seconds)!;
  const seconds = (value: number): number => Number(value.toFixed(2));
  results[id ?? 'all courses'] = {
    page: seconds(whole),
    queries: times.length,
    median: seconds(median(times, ([time]) => time)!),
    slowest: seconds(slowest),
    which,
  };
  for (const [time, name] of times)
    if (time >= 1) console.log(`Over a second: ${name}, ${time.toFixed(2)} s`);
}
console.table(results);
await warehouse.close();
