import getPort from 'get-port';
import { register } from 'prom-client';
import { log, readSettings, Unavailable } from '@coursepulse/core';
import { setTimeout } from 'node:timers/promises';
import { kafkaTopics, numbered } from '../../../../test/support/kafka-topics.js';
import { until } from '../../../../test/support/scratch.js';
import { collect, raw } from '../../../../test/support/transport-contract.js';
import { Monitor } from './monitor.js';
import { serveProbes } from './probes.js';

const { open, foreignProducer, send } = kafkaTopics();
const STALL_SECONDS = 2;
let monitor, probes, draining, port;

beforeEach(async () => {
  register.clear();
  [monitor, draining, port] = [new Monitor('tested'), new AbortController(), await getPort()];
  const settings = readSettings({
    COURSEPULSE_METRICS_PORT: `${port}`,
    COURSEPULSE_STALL_SECONDS: `${STALL_SECONDS}`,
  });
  probes = await serveProbes(monitor, settings, draining.signal);
});
afterEach(() => probes.close());

const get = (path) => fetch(`http://127.0.0.1:${port}${path}`);
const answers = (path, status) =>
  until(async () => (await get(path)).status === status, `${path} to give ${status}`);
const series = async (name) =>
  (await (await get('/metrics')).text())
    .split('\n')
    .filter((line) => line.startsWith(`coursepulse_${name}{`));
const values = async (name) => (await series(name)).map((line) => Number(line.split(' ').at(-1)));
const lagIs = (lags) =>
  until(async () => `${await values('consumer_lag')}` === `${lags}`, `a lag of ${lags}`);
const watched = (transport, process) => collect(transport, 'raw.posts', process, {}, { observer: monitor });

test('counts what goes in and out, and warns once of a run of garbage', async () => {
  const { warn } = log;
  const warnings = [];
  log.warn = (fields) => fields.rejected && warnings.push(fields);
  const transport = await open(1);
  await send(await foreignProducer(), ...Array(30).fill({ value: 'garbage' }), numbered(1), numbered(2));
  const echo = (batch) => ({ outputs: batch.map(({ value }) => ({ topic: 'raw.tweets', key: 'k', value })) });
  const worker = watched(transport, echo);
  await lagIs([0]);
  await worker.stop();
  log.warn = warn;

  const names = [
    'records_in_total',
    'records_out_total',
    'rejections_total',
    'batch_size_sum',
    'batch_seconds_count',
  ];
  expect((await Promise.all(names.map(series))).flat()).toEqual([
    'coursepulse_records_in_total{topic="raw.posts",worker="tested"} 32',
    'coursepulse_records_out_total{topic="dead-letters",worker="tested"} 30',
    'coursepulse_records_out_total{topic="raw.tweets",worker="tested"} 2',
    'coursepulse_rejections_total{topic="raw.posts",worker="tested"} 30',
    'coursepulse_batch_size_sum{worker="tested"} 32',
    'coursepulse_batch_seconds_count{worker="tested"} 8',
  ]);
  expect(warnings).toMatchObject([{ rejected: 4, topic: 'raw.posts' }]);
});

test('an idle worker is live; a hung batch is not, and its lag goes on growing', async () => {
  const transport = await open(1);
  expect((await get('/readyz')).status).toBe(503);
  let release;
  const hang = new Promise((resolve) => (release = resolve));
  const worker = watched(transport, () => hang.then(() => ({ outputs: [] })));
  await answers('/readyz', 200);
  await setTimeout(1000 * STALL_SECONDS);
  await answers('/livez', 200);

  for (const from of [0, 20]) {
    await transport.publish(Array.from({ length: 20 }, (_, n) => raw(from + n)));
    await lagIs([from + 20]);
  }
  await answers('/livez', 503);
  release();
  await lagIs([0]);
  await answers('/livez', 200);

  draining.abort();
  expect(await (await get('/readyz')).text()).toBe('draining\n');
  await worker.stop();
  await answers('/livez', 503);
});

test('a worker that waits out an outage is live, makes no progress, and stops with nothing committed', async () => {
  const transport = await open(1);
  await transport.publish([raw(1)]);
  const worker = watched(transport, () => Promise.reject(new Unavailable('Away.')));
  await until(async () => (await values('retries_total'))[0] > 0);
  const progress = await values('last_progress_timestamp_seconds');
  await setTimeout(1000 * STALL_SECONDS);
  await answers('/livez', 200);
  expect(await values('last_progress_timestamp_seconds')).toEqual(progress);
  await worker.stop();

  const next = collect(transport, 'raw.posts');
  await until(() => next.seen.length === 1);
  await next.stop();
});

test("a partition's lag is dropped when it moves away, and a rebalance repeats no record", async () => {
  const transport = await open(2);
  const slowly = () => setTimeout(300, { outputs: [] });
  const first = watched(transport, slowly);
  await lagIs([0, 0]);
  await transport.publish(Array.from({ length: 80 }, (_, n) => raw(n, `${n}`)));
  await until(() => first.seen.length > 0);
  const second = collect(transport, 'raw.posts', slowly);
  await lagIs([0]);
  await until(() => first.seen.length + second.seen.length >= 80);
  await Promise.all([first.stop(), second.stop()]);
  expect([...first.seen, ...second.seen].map(({ n }) => Number(n)).sort((a, b) => a - b)).toEqual([
    ...Array(80).keys(),
  ]);
  expect(await series('consumer_lag')).toEqual([]);
});
