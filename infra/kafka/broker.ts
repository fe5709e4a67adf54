import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, openSync, readFileSync, writeFileSync } from 'node:fs';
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
  stop(): Promise<void>;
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

/** Starts one real Apache Kafka broker in KRaft mode, on loopback, with its data and log in `folder`. */
export async function startBroker(
  folder: string,
  wantedPort?: number,
  extra: (port: number, controllerPort: number) => Properties = () => ({}),
): Promise<Broker> {
  const java = [...JAVA_OPTIONS, '-cp', kafkaClassPath()];
  const port = await getPort({ host: HOST, port: wantedPort });
  if (wantedPort && port !== wantedPort)
    throw new UserError(`Port ${wantedPort} is in use. Choose another with --port.`);

  mkdirSync(folder, { recursive: true });
  const config = join(folder, 'server.properties');
  const logFile = join(folder, 'broker.log');
  const log = openSync(logFile, 'w');
  const controllerPort = await getPort({ host: HOST });
  writeFileSync(config, properties(folder, port, controllerPort, extra(port, controllerPort)));
  execFileSync(
    'java',
    [...java, 'kafka.tools.StorageTool', 'format', '--ignore-formatted', '-t', CLUSTER_ID, '-c', config],
    { stdio: ['ignore', log, log] },
  );

  const broker = spawn('java', [...java, 'kafka.Kafka', config], { stdio: ['ignore', log, log] });
  const ended = once(broker, 'exit');
  process.once('exit', () => broker.kill());
  while (!readFileSync(logFile, 'utf8').includes('Kafka Server started')) {
    if (broker.exitCode !== null || broker.signalCode)
      throw new UserError(`Kafka did not start. See ${logFile}.`);
    await setTimeout(200);
  }
  return {
    address: `${HOST}:${port}`,
    ended,
    async stop(): Promise<void> {
      broker.kill();
      await ended;
    },
  };
}
