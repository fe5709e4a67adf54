import { type ChildProcess, execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { promisify } from 'node:util';
import { bundledPath, readSettings } from '@coursepulse/core';
import { type Kind, WORKER_NAMES, type WorkerName } from '@coursepulse/events';
import { Inspector } from '@coursepulse/stream/kafka';

const CLI = bundledPath('apps/cli/bin/coursepulse.js');
/** Linux counts a process's time in these. */
const TICKS_A_SECOND = 100;

export interface Cost {
  events: number;
  /** CPU seconds. */
  cpu: Partial<Record<WorkerName | 'ClickHouse', number>>;
  /** Peak resident bytes. */
  memory: Partial<Record<WorkerName, number>>;
  kafkaBytes: number;
  tableBytes: number;
}

export interface Cluster {
  env: NodeJS.ProcessEnv;
  brokerFolder: string;
  warehouse: ChildProcess;
}

export async function coursepulse(env: NodeJS.ProcessEnv, ...args: string[]): Promise<string> {
  return (await promisify(execFile)(process.execPath, [CLI, ...args], { env })).stdout;
}

export function launch(env: NodeJS.ProcessEnv, ...args: string[]): ChildProcess {
  const child = spawn(process.execPath, [CLI, ...args], { env });
  const kill = (): void => void child.kill('SIGKILL');
  process.once('exit', kill);
  return child.once('exit', () => process.off('exit', kill));
}

function cpuOf({ pid }: ChildProcess): number {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1]!.split(' ');
  return (Number(fields[11]) + Number(fields[12])) / TICKS_A_SECOND;
}

function peakOf({ pid }: ChildProcess): number {
  return 1024 * Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))![1]);
}

/** Every topic's records, without the brokers' own topics and indexes. */
function kafkaBytes({ brokerFolder }: Cluster): number {
  const files = readdirSync(brokerFolder, { recursive: true, encoding: 'utf8' });
  const segments = files.filter((file) => /\/\d+\.log$/.test(file) && !file.includes('__'));
  return segments.reduce((sum, file) => sum + statSync(join(brokerFolder, file)).size, 0);
}

/** The tables that grow with the events, fully merged. */
async function tableBytes({ env }: Cluster): Promise<number> {
  const sql = async (body: string): Promise<string> => {
    const response = await fetch(env.CLICKHOUSE_URL!, { method: 'POST', body });
    if (!response.ok) throw new Error(await response.text());
    return response.text();
  };
  const parts = "system.parts WHERE active AND match(table, '_rows$|^attempt_log$|^revisions$')";
  for (const table of (await sql(`SELECT DISTINCT table FROM ${parts}`)).split('\n').filter(Boolean))
    await sql(`OPTIMIZE TABLE ${table} FINAL`);
  return Number(await sql(`SELECT sum(bytes_on_disk) FROM ${parts}`));
}

/** Sends a file, then has each worker in turn clear its backlog, so that its batches are as full as at capacity. */
export async function costOf(cluster: Cluster, kind: Kind, file: string): Promise<Cost> {
  const { env, warehouse } = cluster;
  const inspector = new Inspector(readSettings(env), 60_000);
  const hasWork = async (name: WorkerName): Promise<boolean> =>
    (await inspector.groups()).some(({ worker, lag }) => worker === name && lag > 0);
  const [kafkaBefore, tablesBefore] = [kafkaBytes(cluster), await tableBytes(cluster)];
  const produced = await coursepulse(env, 'produce', '--json', `--${kind}s`, file);

  const [cpu, memory]: [Cost['cpu'], Cost['memory']] = [{}, {}];
  const engineBefore = cpuOf(warehouse);
  for (const name of WORKER_NAMES) {
    if (!(await hasWork(name))) continue;
    const worker = launch(env, 'worker', name);
    let log = '';
    worker.stderr!.on('data', (text: Buffer) => (log += text.toString()));
    while (await hasWork(name)) {
      if (worker.exitCode !== null) throw new Error(`${name} ended: ${log}`);
      await setTimeout(500);
    }
    [cpu[name], memory[name]] = [cpuOf(worker), peakOf(worker)];
    cpu.ClickHouse = cpuOf(warehouse) - engineBefore;
    worker.kill();
    await once(worker, 'close');
  }
  return {
    events: (JSON.parse(produced) as { sent: number }).sent,
    cpu,
    memory,
    kafkaBytes: kafkaBytes(cluster) - kafkaBefore,
    tableBytes: (await tableBytes(cluster)) - tablesBefore,
  };
}
