import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, mkdirSync, openSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import getPort from 'get-port';
import { UserError } from '@coursepulse/core';
import { kafkaClassPath } from './jars.js';

const HOST = '127.0.0.1';
const CLUSTER_ID = 'Y291cnNlcHVsc2UtZGV2IQ';
const JAVA_OPTIONS = [
  '-Xmx1g',
  '-XX:+UseSerialGC',
  '-XX:TieredStopAtLevel=1',
  '-Djava.net.preferIPv4Stack=true',
];

export interface Broker {
  address: string;
  /** Resolves when the broker's process has ended, for whatever reason. */
  ended: Promise<unknown>;
  stop(signal?: NodeJS.Signals): Promise<void>;
  /** Starts a broker that has stopped, with its data and its ports. */
  startAgain(): Promise<Broker>;
}

type Properties = Record<string, string | number | boolean>;

function properties(folder: string, port: number, controllerPort: number, extra: Properties): string {
  return Object.entries({
    'process.roles': 'broker,controller',
    'node.id': 1,
    'controller.quorum.voters': `1@${HOST}:${controllerPort}`,
    'controller.listener.names': 'CONTROLLER',
    listeners: `PLAINTEXT://${HOST}:${port},CONTROLLER://${HOST}:${controllerPort}`,
    'advertised.listeners': `PLAINTEXT://${HOST}:${port}`,
    'log.dirs': join(folder, 'data'),
    'auto.create.topics.enable': false,
    'group.initial.rebalance.delay.ms': 0,
    'group.min.session.timeout.ms': 1000,
    'offsets.topic.num.partitions': 1,
    'offsets.topic.replication.factor': 1,
    'transaction.state.log.num.partitions': 1,
    'transaction.state.log.replication.factor': 1,
    'transaction.state.log.min.isr': 1,
    ...extra,
  })
    .map(([name, value]) => `${name}=${value}\n`)
    .join('');
}

/** Formats the data folder unless that has been done, and waits until the broker serves. */
async function launch(folder: string, port: number, settings: string, format = true): Promise<Broker> {
  mkdirSync(folder, { recursive: true });
  const config = join(folder, 'server.properties');
  const logFile = join(folder, 'broker.log');
  writeFileSync(config, settings);
  const options = [...JAVA_OPTIONS, '-cp', kafkaClassPath()];
  const log = openSync(logFile, 'w');
  const java = (...args: string[]): ChildProcess =>
    spawn('java', [...options, ...args], { stdio: ['ignore', log, log] });
  if (format)
    await once(
      java('kafka.tools.StorageTool', 'format', '--ignore-formatted', '-t', CLUSTER_ID, '-c', config),
      'exit',
    );

  const broker = java('kafka.Kafka', config);
  closeSync(log);
  const kill = (): boolean => broker.kill();
  process.once('exit', kill);
  const ended = once(broker, 'exit').finally(() => process.off('exit', kill));
  while (!readFileSync(logFile, 'utf8').includes('Kafka Server started')) {
    if (broker.exitCode !== null || broker.signalCode)
      throw new UserError(`Kafka did not start. See ${logFile}.`);
    await setTimeout(200);
  }
  return {
    address: `${HOST}:${port}`,
    ended,
    async stop(signal): Promise<void> {
      broker.kill(signal);
      await ended;
    },
    startAgain: () => launch(folder, port, settings, false),
  };
}

/** Starts one real Apache Kafka broker in KRaft mode, on loopback, with its data and log in `folder`. */
export async function startBroker(
  folder: string,
  wantedPort?: number,
  extra: (port: number, controllerPort: number) => Properties = () => ({}),
): Promise<Broker> {
  const port = await getPort({ host: HOST, port: wantedPort });
  if (wantedPort && port !== wantedPort)
    throw new UserError(`Port ${wantedPort} is in use. Choose another with --port.`);
  const controllerPort = await getPort({ host: HOST });
  return launch(folder, port, properties(folder, port, controllerPort, extra(port, controllerPort)));
}

/** Starts brokers that are also the controllers. A topic has a replica on each, and a write needs most of them. */
export async function startCluster(folder: string, size: number): Promise<Broker[]> {
  const nodes: { id: number; port: number; controllerPort: number }[] = [];
  for (let id = 1; id <= size; id++)
    nodes.push({ id, port: await getPort({ host: HOST }), controllerPort: await getPort({ host: HOST }) });
  const shared = {
    'controller.quorum.voters': nodes
      .map(({ id, controllerPort }) => `${id}@${HOST}:${controllerPort}`)
      .join(),
    'default.replication.factor': size,
    'offsets.topic.replication.factor': size,
    'min.insync.replicas': Math.floor(size / 2) + 1,
  };
  return Promise.all(
    nodes.map(({ id, port, controllerPort }) => {
      const own = join(folder, `broker-${id}`);
      return launch(own, port, properties(own, port, controllerPort, { ...shared, 'node.id': id }));
    }),
  );
}
