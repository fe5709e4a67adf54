import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { randomLcg } from 'd3-random';
import getPort from 'get-port';
import { readSettings } from '@coursepulse/core';
import { openFiles } from '@coursepulse/pipeline';
import { whenAvailable } from '@coursepulse/stream';
import { KafkaTransport } from '@coursepulse/stream/kafka';
import { startCluster } from '../../infra/kafka/broker.js';
import { withAdmin } from '../../packages/stream/src/kafka/admin.js';
import { createClient } from '../../packages/stream/src/kafka/client.js';
import { ok, start } from '../support/cli.js';
import { until } from '../support/scratch.js';
import { Input } from './input.js';
import { prepareStore, runArguments, SAME_KEY } from './store.js';
import { differences, readViews } from './views.js';
import { INPUTS, WorkerProcess, WORKERS } from './workers.js';

const NEVER = new AbortController().signal;

/** A whole deployment of its own: brokers, a warehouse and every worker, beside an undisturbed embedded store. */
export class Rig {
  readonly folder = mkdtempSync(join(tmpdir(), 'coursepulse-faults-'));
  readonly random;
  readonly input;
  brokers = [];
  /** Files that the undisturbed store has not had yet. */
  unchecked = [];
  private readonly processes = [];

  constructor(seed, learners) {
    this.random = randomLcg(seed + 1);
    this.input = new Input(seed, this.folder, learners);
  }

  async start({ brokers = 1, sessionMs = 6_000 } = {}) {
    const undisturbed = join(this.folder, 'undisturbed');
    const starting = startCluster(this.folder, brokers).then((started) => (this.brokers = started));
    await prepareStore(undisturbed, this.folder).finally(() => starting);
    cpSync(undisturbed, join(this.folder, 'served'), { recursive: true, verbatimSymlinks: true });
    this.env = {
      ...SAME_KEY,
      KAFKA_BROKERS: this.brokers.map(({ address }) => address).join(),
      KAFKA_PARTITIONS: '3',
      KAFKA_SESSION_TIMEOUT_MS: `${sessionMs}`,
      CLICKHOUSE_URL: `http://127.0.0.1:${await getPort()}`,
    };
    this.transport = new KafkaTransport(readSettings(this.env));
    await this.startWarehouse();
    await ok(['migrate'], { env: this.env });
    await Promise.all(WORKERS.map((name) => this.launch(name).ready()));
  }

  async startWarehouse() {
    const { port } = new URL(this.env.CLICKHOUSE_URL);
    this.warehouse = start(['warehouse', '--data', join(this.folder, 'served'), '--port', port]);
    await until(() => this.warehouse.stdout.includes('CLICKHOUSE_URL'), 'the warehouse to start');
  }

  launch(name) {
    return this.processes[this.processes.push(new WorkerProcess(name, this.env)) - 1];
  }

  /** The oldest running copy of a worker. */
  worker(name) {
    return this.processes.find((each) => each.name === name && !each.doomed);
  }

  /** Sends the next files as `produce` does. */
  async feed(sizes) {
    const files = this.input.next(sizes);
    this.unchecked.push(...files);
    for await (const batch of await openFiles(files, {}))
      await whenAvailable(() => this.transport.publish(batch), NEVER);
  }

  admin(work) {
    return whenAvailable(() => withAdmin(createClient(readSettings(this.env)), work), NEVER);
  }

  /** Waits until these workers, from first to last, have committed all of their input. */
  drained(names = WORKERS) {
    return this.admin(async (admin) => {
      for (const [name, topic] of names.flatMap((name) => INPUTS[name].map((topic) => [name, topic]))) {
        const ends = (await admin.fetchTopicOffsets(topic)).filter(({ high }) => high !== '0');
        await until(async () => {
          for (const each of this.processes) each.check();
          const [{ partitions }] = await admin.fetchOffsets({
            groupId: `coursepulse.${name}`,
            topics: [topic],
          });
          const at = new Map(partitions.map(({ partition, offset }) => [partition, Number(offset)]));
          return ends.every(({ partition, high }) => at.get(partition) >= Number(high));
        }, `${name} to finish ${topic}`);
      }
    });
  }

  /** How the views differ from those of an undisturbed run of all the input so far. */
  async compare() {
    const folder = join(this.folder, 'undisturbed');
    await Promise.all([
      this.drained(),
      ok(runArguments(folder, this.unchecked.splice(0)), { env: SAME_KEY }),
    ]);
    const expected = await readViews({ folder });
    const rows = Object.fromEntries(Object.entries(expected).map(([view, { length }]) => [view, length]));
    for (const { name, logs } of this.processes)
      if (logs.some(({ worker }) => worker !== name))
        throw new Error(`A log line of ${name} lacks its name.`);
    return { rows, differences: differences(expected, await readViews({ url: this.env.CLICKHOUSE_URL })) };
  }

  /** Runs `work`, and leaves nothing behind even if the command is interrupted. */
  async use(work) {
    const interrupt = () => void this.close().finally(() => process.exit(1));
    process.on('SIGINT', interrupt).on('SIGTERM', interrupt);
    try {
      return await work();
    } finally {
      await this.close();
      process.off('SIGINT', interrupt).off('SIGTERM', interrupt);
    }
  }

  async close() {
    const running = [...this.processes.map(({ handle }) => handle), this.warehouse, ...this.brokers];
    await this.transport?.close();
    await Promise.all(running.map((each) => each?.stop('SIGKILL')));
    rmSync(this.folder, { recursive: true, force: true });
  }
}
