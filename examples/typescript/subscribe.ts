// Follows labeled streams from their start, and prints each change as a JSON line.
//
//   npm install kafkajs avsc tsx
//   npx tsx subscribe.ts SCHEMA_FOLDER TOPIC...
//
// It reads KAFKA_BROKERS and, for the Confluent wire format, SCHEMA_REGISTRY_URL. docs/subscribing.md has the rules.
import { randomUUID } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import avro, { type Schema, type Type } from 'avsc';
import kafkajs from 'kafkajs';

interface Version {
  revision: number;
  generation: number;
  trace: number;
}

interface Labeled {
  envelope: { id: string; version: Version; subject: string | null; deleted: boolean };
}

const FORGOTTEN = 9e15;
const typeOf = (text: string): Type => avro.Type.forSchema(JSON.parse(text) as Schema);

/** C3 01, then CRC-64-AVRO of the schema's canonical form, in hex. */
function headerOf(type: Type): string {
  const empty = 0xc15d213aa4d7a795n;
  let crc = empty;
  for (const byte of Buffer.from(JSON.stringify(type.schema()))) {
    crc ^= BigInt(byte);
    for (let bit = 0; bit < 8; bit++) crc = (crc >> 1n) ^ (empty & -(crc & 1n));
  }
  return `c301${Buffer.from(crc.toString(16).padStart(16, '0'), 'hex').reverse().toString('hex')}`;
}

/** Always with the schema that the message names: another one would swap fields silently. */
async function decode(message: Buffer, types: Map<string, Type>): Promise<Labeled> {
  const size = message[0] === 0 ? 5 : 10;
  const header = message.toString('hex', 0, size);
  if (size === 5 && !types.has(header)) {
    const response = await fetch(`${process.env.SCHEMA_REGISTRY_URL}/schemas/ids/${message.readUInt32BE(1)}`);
    if (!response.ok) throw new Error(`The registry answered HTTP ${response.status}.`);
    types.set(header, typeOf(((await response.json()) as { schema: string }).schema));
  }
  const type = types.get(header);
  if (!type) throw new Error('Unknown schema. Copy schemas/released from the release that the workers run.');
  return type.fromBuffer(message.subarray(size)) as Labeled;
}

const compare = (a: Version, b: Version): number =>
  a.revision - b.revision || a.generation - b.generation || a.trace - b.trace;

/** What to do about a record, or nothing for a repeat or an older copy. */
function changeFor(topic: string, record: Labeled, versions: Map<string, Version>): object | undefined {
  const { id, version, subject, deleted } = record.envelope;
  const kept = versions.get(`${topic} ${id}`);
  if (kept && compare(version, kept) <= 0) return undefined;
  // A deleted record's version stays, or a replay would bring it back.
  versions.set(`${topic} ${id}`, version);
  if (!deleted) return { change: 'keep', topic, id, record };
  return version.revision >= FORGOTTEN
    ? { change: 'forget', topic, id, subject }
    : { change: 'drop', topic, id };
}

async function main([folder, ...topics]: string[], brokers?: string): Promise<void> {
  if (!folder || topics.length === 0 || !brokers)
    throw new Error('Usage: KAFKA_BROKERS=host:port subscribe.ts SCHEMA_FOLDER TOPIC...');
  const files = readdirSync(folder).filter((file) => file.endsWith('.avsc'));
  const released = files.map((file) => typeOf(readFileSync(join(folder, file), 'utf8')));
  const types = new Map(released.map((type) => [headerOf(type), type]));
  const versions = new Map<string, Version>();

  // The state is in memory, so each run is a new group. With a database, keep one group, and commit after writing.
  const kafka = new kafkajs.Kafka({ brokers: brokers.split(','), logLevel: kafkajs.logLevel.NOTHING });
  const consumer = kafka.consumer({ groupId: `example-${randomUUID()}`, maxWaitTimeInMs: 500 });
  // kafkajs would try a message that cannot be read for ever.
  consumer.on(consumer.events.CRASH, ({ payload }) => fail(payload.error));
  await consumer.connect();
  await consumer.subscribe({ topics, fromBeginning: true });
  await consumer.run({
    autoCommit: false,
    async eachMessage({ topic, message }) {
      const change = changeFor(topic, await decode(message.value!, types), versions);
      if (change) console.log(JSON.stringify(change));
    },
  });
}

function fail(error: unknown): never {
  console.error((error as Error).message);
  process.exit(1);
}

main(process.argv.slice(2), process.env.KAFKA_BROKERS).catch(fail);
