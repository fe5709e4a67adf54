import { ok as check } from 'node:assert';
import { setTimeout } from 'node:timers/promises';
import { max, sum } from 'd3-array';
import { until } from '../support/scratch.js';
import { BEFORE_WRITING, underLoad } from './worker-faults.js';

const MB = 2 ** 20;
/** From the first half of an outage to the second, a worker's peak may rise by this much. */
const OUTAGE_GROWTH = 1.15;

/** The broker goes while the tracer has a batch in hand and nothing of it published. The others are where they are. */
async function stopBroker(rig, index, signal) {
  await setTimeout(1_000 + 2_000 * rig.random());
  const tracer = rig.worker('knowledge-tracer');
  const fired = await tracer.arm({ signal: 'SIGSTOP', ...BEFORE_WRITING[tracer.name] });
  await fired();
  await rig.brokers[index].stop(signal);
  tracer.signal('SIGCONT');
}

export function brokerRestart(rig, signal) {
  const restart = async () => {
    await stopBroker(rig, 0, signal);
    rig.brokers[0] = await rig.brokers[0].startAgain();
    return `the broker was stopped with ${signal} and started again`;
  };
  return underLoad(rig, restart, 200);
}

const replicas = async (admin) =>
  (await admin.fetchTopicMetadata()).topics.flatMap(({ partitions }) => partitions);

/** Everything that was sent must be stored while the broker is still away. */
export async function brokerLoss(rig, index, signal) {
  const whole = async (admin) => (await replicas(admin)).every(({ isr }) => isr.length === 3);
  await rig.admin((admin) => until(() => whole(admin), 'three replicas of every partition'));
  const led = async (admin) => (await replicas(admin)).filter(({ leader }) => leader === index + 1).length;
  const partitions = await rig.admin(led);
  check(partitions > 0, 'the broker leads no partition');
  await underLoad(
    rig,
    async () => {
      await stopBroker(rig, index, signal);
      await rig.admin((admin) => until(async () => (await led(admin)) === 0, 'new leaders'));
    },
    100,
  );
  await rig.drained();
  await underLoad(rig, async () => (rig.brokers[index] = await rig.brokers[index].startAgain()));
  return `broker ${index + 1} of 3, the leader of ${partitions} partitions, was stopped with ${signal}`;
}

/** The three workers that need ClickHouse each have `backlog` attempts waiting when it is killed. */
export async function clickhouseAway(rig, seconds, backlog) {
  const stuck = ['preprocessor', 'knowledge-tracer', 'clickhouse-sink'].map((name) => rig.worker(name));
  await rig.drained();
  for (let i = stuck.length - 1; i >= 0; i--) {
    stuck[i].signal('SIGSTOP');
    await rig.feed({ texts: 10, attempts: backlog });
    await rig.drained(stuck.slice(0, i).map(({ name }) => name));
  }
  await rig.warehouse.stop('SIGKILL');
  for (const worker of stuck) worker.signal('SIGCONT');

  const waiting = async (worker) => {
    const metric = await worker.metrics();
    const { status } = await worker.get('/livez');
    check(status === 200, `${worker.name} is not live`);
    const [retries, lag] = [metric('coursepulse_retries_total')[0], sum(metric('coursepulse_consumer_lag'))];
    return { retries, lag, memory: metric('process_resident_memory_bytes')[0] / MB };
  };
  const notes = await underLoad(rig, () =>
    Promise.all(
      stuck.map(async (worker) => {
        const { retries: before } = await waiting(worker);
        await worker.until(async () => {
          const { retries, lag } = await waiting(worker);
          return retries > before && lag > backlog / 2;
        }, 'to report its retries and its lag');
        const samples = [];
        while (samples.length < seconds) samples.push(await setTimeout(1_000).then(() => waiting(worker)));
        const [early, late] = [samples.splice(0, seconds / 2), samples].map((half) =>
          max(half, ({ memory }) => memory),
        );
        const note = `${worker.name} ${early.toFixed(0)} then ${late.toFixed(0)} MB, ${samples.at(-1).lag} behind`;
        // A short outage ends before the heap has found its size.
        check(seconds < 60 || late <= OUTAGE_GROWTH * early, `memory grew: ${note}`);
        return note;
      }),
    ),
  );
  await rig.startWarehouse();
  return `ClickHouse was away for ${seconds} s; peak RSS in each half: ${notes.join('; ')}`;
}
