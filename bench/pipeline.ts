import { availableParallelism } from 'node:os';
import { range } from 'd3-array';
import { WORKER_NAMES } from '@coursepulse/events';
import { Cluster } from './cluster.js';
import type { Data, Row } from './data.js';
import { python, topicPeer } from './install.js';
import { latency } from './latency.js';
import type { Started } from './processes.js';
import { count, gigabytes, ratio, rounded, type Table } from './table.js';
import type { Trained } from './training.js';

const WORKERS = WORKER_NAMES.filter((name) => name !== 'forum-curator');
const KINDS = ['review', 'attempt'] as const;
type Kind = (typeof KINDS)[number];

/** Training rows go first and are not timed, so that every process has loaded its models. */
export const WARM_UP = { review: 1_000, attempt: 10_000 };

/** The shares of the peak rate at which latency is measured. */
const LOADS = { half: 0.5, tenth: 0.1 };

const renamed = (rows: Row[], kind: Kind, prefix: string): Row[] =>
  rows.map((row) => ({ ...row, [`${kind}_id`]: `${prefix}-${row[`${kind}_id`]!}` }));

type Loads = Record<Kind, { warmUp: Row[]; timed: Row[] }>;
type Times = Record<Kind, { seconds: number; bytes: number }>;

async function drainAll(
  cluster: Cluster,
  consumers: Started[],
  loads: Loads,
  table: (kind: Kind) => string,
): Promise<Times> {
  const drain = async (kind: Kind, rows: Row[], before: number): Promise<Times[Kind]> =>
    cluster.drain(
      consumers,
      () => cluster.send(`raw.${kind}s`, rows),
      async () => (await cluster.number(`SELECT count() FROM ${table(kind)}`)) >= before + rows.length,
    );
  const times: Partial<Times> = {};
  for (const kind of KINDS) {
    const { warmUp, timed } = loads[kind];
    await drain(kind, warmUp, 0);
    times[kind] = await drain(kind, timed, warmUp.length);
    const stored = await cluster.number(`SELECT uniqExact(${kind}_id) FROM ${table(kind)}`);
    if (stored !== warmUp.length + timed.length)
      throw new Error(`${table(kind)} holds ${stored} different records, so some were counted twice.`);
  }
  return times as Times;
}

function compared(
  records: string,
  size: number,
  own: Times[Kind],
  peer?: Times[Kind],
): Table['rows'][number] {
  return {
    records,
    count: count(size),
    'a second': rounded(size / own.seconds),
    'peak memory': gigabytes(own.bytes),
    ...(peer && {
      'Quix Streams, a second': rounded(size / peer.seconds),
      "Quix Streams' memory": gigabytes(peer.bytes),
      'coursepulse is': ratio(peer.seconds / own.seconds),
    }),
  };
}

/** Throughput from the raw topics to ClickHouse, beside the peer's if `withPeer`, and latency if `withLatency`. */
export async function pipeline(
  data: Data,
  trained: Trained,
  withPeer: boolean,
  withLatency: boolean,
): Promise<Table[]> {
  const [reviews, attempts] = [await data.reviews('train'), await data.attempts('train')];
  const loads: Loads = {
    review: { warmUp: reviews.slice(0, WARM_UP.review), timed: await data.reviews('test') },
    attempt: { warmUp: attempts.slice(0, WARM_UP.attempt), timed: await data.attempts('test') },
  };
  const tracing = await trained.tracing();
  const delays: Table['rows'] = [];
  const own = await Cluster.with(tracing.store, async (cluster) => {
    const times = await drainAll(cluster, await cluster.workers(...WORKERS), loads, (kind) => `${kind}_rows`);
    const streams: Record<Kind, Row[]> = {
      review: loads.review.timed,
      attempt: attempts.slice(WARM_UP.attempt),
    };
    for (const kind of withLatency ? KINDS : []) {
      const peak = loads[kind].timed.length / times[kind].seconds;
      for (const [load, share] of Object.entries(LOADS)) {
        const delay = await latency(
          cluster,
          `raw.${kind}s`,
          renamed(streams[kind], kind, load),
          share * peak,
        );
        delays.push({ topic: `\`raw.${kind}s\``, load, ...delay });
      }
    }
    return times;
  });

  let peer: Times | undefined;
  if (withPeer) {
    const command = [
      ...(await python('pipeline.py')),
      await topicPeer(data, 'onnx'),
      (await trained.vote()).peer,
      tracing.peer,
    ];
    peer = await Cluster.with(undefined, async (cluster) =>
      drainAll(
        cluster,
        await cluster.join(
          'peer',
          range(availableParallelism()).map(() => command),
        ),
        loads,
        (kind) => `peer_${kind}s`,
      ),
    );
  }
  const both = ({ review, attempt }: Times): Times[Kind] => ({
    seconds: review.seconds + attempt.seconds,
    bytes: Math.max(review.bytes, attempt.bytes),
  });
  const rows = [
    ...KINDS.map((kind) => compared(`${kind}s`, loads[kind].timed.length, own[kind], peer?.[kind])),
    compared(
      'one after the other',
      loads.review.timed.length + loads.attempt.timed.length,
      both(own),
      peer && both(peer),
    ),
  ];
  return [
    { title: 'Kafka to ClickHouse', rows },
    ...(withLatency ? [{ title: 'From raw topic to labeled topic', rows: delays }] : []),
  ];
}
