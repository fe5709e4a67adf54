import { range } from 'd3-array';
import { Cluster } from './cluster.js';
import type { Data, Row } from './data.js';
import { WARM_UP } from './pipeline.js';
import { COURSEPULSE, until } from './processes.js';
import { count, ratio, rounded, type Table } from './table.js';

const WORKER = 'topic-classifier';
const REVIEWS = 12_000;

/** The seconds that so many workers, each held to a core of its own, take over a backlog of cleaned reviews. */
function timeOf(workers: number, warmUp: Row[], reviews: Row[]): Promise<number> {
  return Cluster.with(undefined, async (cluster) => {
    const first = await cluster.workers('preprocessor');
    const members = await cluster.join(
      `coursepulse.${WORKER}`,
      range(workers).map((core) => ['taskset', '-c', `${core}`, ...COURSEPULSE, 'worker', WORKER]),
    );
    let [total, seconds] = [0, 0];
    for (const rows of [warmUp, reviews]) {
      total += rows.length;
      const reached = (topic: string) => async (): Promise<boolean> =>
        (await cluster.messagesIn(topic)) >= total;
      const fill = (): Promise<void> =>
        cluster.send('raw.reviews', rows).then(() => until('text.clean', reached('text.clean'), first));
      ({ seconds } = await cluster.drain(members, fill, reached('text.topics')));
    }
    return seconds;
  });
}

export async function scaling(data: Data): Promise<Table> {
  const [train, test] = [await data.reviews('train'), await data.reviews('test')];
  const [warmUp, reviews] = [
    train.slice(0, 3 * WARM_UP.review),
    [...test, ...train.slice(3 * WARM_UP.review)].slice(0, REVIEWS),
  ];
  const times = [await timeOf(1, warmUp, reviews), await timeOf(2, warmUp, reviews)];
  return {
    title: `Copies of \`${WORKER}\`, one on each core`,
    rows: times.map((seconds, i) => ({
      workers: count(i + 1),
      reviews: count(reviews.length),
      'a second': rounded(reviews.length / seconds),
      'beside one': ratio(times[0]! / seconds),
    })),
  };
}
