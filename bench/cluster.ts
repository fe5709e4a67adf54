import { cpSync } from 'node:fs';
import { range, sum } from 'd3-array';
import kafkajs, { type Admin, type Kafka, type Producer } from 'kafkajs';
// For its corrections to kafkajs, whose idle connections would otherwise wake every millisecond on the timed cores.
import '@coursepulse/stream/kafka';
import { type Broker, startBroker } from '../infra/kafka/broker.js';
import type { Row } from './data.js';
import {
  type Command,
  COURSEPULSE,
  type Environment,
  measure,
  run,
  scratch,
  start,
  type Started,
  until,
} from './processes.js';

export type RawTopic = 'raw.reviews' | 'raw.attempts';

const MESSAGES_A_REQUEST = 1_000;

let shared: Promise<Broker> | undefined;
let clusters = 0;

export async function stopBroker(): Promise<void> {
  await (await shared)?.stop();
}

/** Topics of its own on a real broker, a ClickHouse of its own, and the processes that consume from them. */
export class Cluster {
  private readonly started: Started[] = [];
  private readonly admin: Admin;
  private readonly producer: Producer;

  private constructor(
    readonly kafka: Kafka,
    readonly env: Environment & Record<'KAFKA_TOPIC_PREFIX' | 'CLICKHOUSE_URL', string>,
  ) {
    this.admin = kafka.admin();
    this.producer = kafka.producer({ createPartitioner: kafkajs.Partitioners.DefaultPartitioner });
  }

  /** ClickHouse begins as a copy of `store`, or else empty. */
  static async with<T>(store: string | undefined, work: (cluster: Cluster) => Promise<T>): Promise<T> {
    const { address } = await (shared ??= startBroker(scratch('kafka')));
    const folder = scratch('store');
    if (store) cpSync(store, folder, { recursive: true, verbatimSymlinks: true });
    const warehouse = start([...COURSEPULSE, 'warehouse', '--data', folder, '--port', '0']);
    await until('ClickHouse', () => warehouse.stdout().endsWith('\n'), [warehouse]);
    const cluster = new Cluster(
      new kafkajs.Kafka({ brokers: [address], logLevel: kafkajs.logLevel.NOTHING }),
      {
        KAFKA_BROKERS: address,
        KAFKA_TOPIC_PREFIX: `bench-${clusters++}.`,
        // Consumers are held still while a backlog is written.
        KAFKA_SESSION_TIMEOUT_MS: '60000',
        CLICKHOUSE_URL: warehouse.stdout().trim().split('=')[1]!,
      },
    );
    try {
      await Promise.all([
        run([...COURSEPULSE, 'migrate'], cluster.env),
        cluster.admin.connect(),
        cluster.producer.connect(),
      ]);
      return await work(cluster);
    } finally {
      await Promise.all([cluster.admin.disconnect(), cluster.producer.disconnect()]);
      for (const each of [...cluster.started, warehouse]) await each.stop();
    }
  }

  /** Starts consumers, and waits until they have settled in a group. */
  async join(group: string, commands: Command[]): Promise<Started[]> {
    const members = commands.map((command) => start(command, this.env));
    this.started.push(...members);
    await until(
      `the group ${group}`,
      async () => {
        const described = await this.admin
          .describeGroups([this.env.KAFKA_TOPIC_PREFIX + group])
          .catch(() => undefined);
        return (
          described?.groups[0]?.state === 'Stable' && described.groups[0].members.length === members.length
        );
      },
      members,
    );
    return members;
  }

  async workers(...names: string[]): Promise<Started[]> {
    return (
      await Promise.all(
        names.map((name) => this.join(`coursepulse.${name}`, [[...COURSEPULSE, 'worker', name]])),
      )
    ).flat();
  }

  /** Sends rows as JSON, as a learning platform would. */
  async send(topic: RawTopic, rows: readonly Row[]): Promise<void> {
    for (const from of range(0, rows.length, MESSAGES_A_REQUEST)) {
      const messages = rows
        .slice(from, from + MESSAGES_A_REQUEST)
        .map((row) => ({ key: row.learner_id ?? row.review_id, value: JSON.stringify(row) }));
      await this.producer.send({ topic: this.env.KAFKA_TOPIC_PREFIX + topic, messages });
    }
  }

  /** Holds the consumers still while `fill` writes a backlog, and then times them until it is `done`. */
  async drain(
    consumers: Started[],
    fill: () => Promise<void>,
    done: () => Promise<boolean>,
  ): ReturnType<typeof measure> {
    for (const { child } of consumers) child.kill('SIGSTOP');
    await fill();
    for (const { child } of consumers) child.kill('SIGCONT');
    return measure(consumers, until('the backlog', done, consumers));
  }

  async messagesIn(topic: string): Promise<number> {
    return sum(await this.admin.fetchTopicOffsets(this.env.KAFKA_TOPIC_PREFIX + topic), ({ high }) =>
      Number(high),
    );
  }

  /** The one number that a query returns. */
  async number(query: string): Promise<number> {
    const response = await fetch(this.env.CLICKHOUSE_URL, { method: 'POST', body: query });
    if (!response.ok) throw new Error(await response.text());
    return Number(await response.text());
  }
}
