import { setTimeout } from 'node:timers/promises';
import { quantile } from 'd3-array';
import { readSettings } from '@coursepulse/core';
import { KafkaTransport } from '@coursepulse/stream/kafka';
import type { Cluster, RawTopic } from './cluster.js';
import type { Row } from './data.js';
import { until } from './processes.js';
import { count, rounded, type Table } from './table.js';

const [SECONDS, TICK_MS] = [15, 20];

/**
 * Sends rows at a steady rate. A row's delay runs from when it was due to be sent, so a late sender hides nothing, until
 * a consumer of the labeled topic has it.
 */
export async function latency(
  cluster: Cluster,
  topic: RawTopic,
  stream: Row[],
  rate: number,
): Promise<Table['rows'][number]> {
  const idOf = (record: object): string => (record as Row).review_id ?? (record as Row).attempt_id!;
  const rows = stream.slice(0, Math.round(SECONDS * rate));
  const arrivals = new Map<string, number>();
  const stop = new AbortController();
  const transport = new KafkaTransport(readSettings(cluster.env));
  const following = transport.tail(
    [topic === 'raw.reviews' ? 'labeled.reviews' : 'labeled.attempts'],
    false,
    ({ deliveries }) => {
      const now = performance.now();
      for (const { value } of deliveries)
        if (!arrivals.has(idOf(value as object))) arrivals.set(idOf(value as object), now);
      return Promise.resolve();
    },
    stop.signal,
  );
  // The first rows only show that the consumer has joined.
  let sent = 0;
  await until('the labeled topic', async () => {
    await cluster.send(topic, rows.slice(sent, ++sent));
    return arrivals.size > 0;
  });
  const timed = rows.slice(sent);

  const began = performance.now();
  const dueAt = (row: number): number => began + (1_000 * row) / rate;
  for (let from = 0; from < timed.length;) {
    const to = Math.ceil(((performance.now() - began) * rate) / 1_000);
    await cluster.send(topic, timed.slice(from, (from = to)));
    await setTimeout(TICK_MS);
  }
  await until('the last rows', () => timed.every((row) => arrivals.has(idOf(row))));
  stop.abort();
  await following.finally(() => transport.close());

  const delays = timed.map((row, i) => arrivals.get(idOf(row))! - dueAt(i));
  const [median = 0, p99 = 0, longest = 0] = [0.5, 0.99, 1].map((share) => quantile(delays, share));
  return {
    count: count(timed.length),
    'a second': rounded(rate),
    'median, ms': rounded(median),
    'p99, ms': rounded(p99),
    'longest, ms': rounded(longest),
  };
}
