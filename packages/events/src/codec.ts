import { isUtf8 } from 'node:buffer';
import avro, { type Schema } from 'avsc';
import { BadRecord, bundledPath } from '@coursepulse/core';
import { readBody } from './avro-body.js';
import { foreignReader } from './foreign.js';
import { parseJson } from './json.js';
import type { SchemaRegistry } from './registry.js';
import { readReleasedSchemas, type ReleasedSchema } from './schemas.js';
import { isRawTopic, type Topic, TOPICS } from './topics.js';

type Reader = (body: Buffer) => unknown;

export interface CodecOptions {
  /** With a registry, records are written in the Confluent wire format; without, as Avro single objects. */
  registry?: SchemaRegistry;
  topicPrefix?: string;
  schemaFolder?: string;
}

/** Turns records into message bytes and back. Every Avro message names the schema that wrote it. */
export class Codec {
  private readonly released: ReleasedSchema[];
  private readonly readers = new Map<string, Reader>();
  private readonly headers = new Map<Topic, Buffer>();

  constructor(private readonly options: CodecOptions = {}) {
    this.released = readReleasedSchemas(options.schemaFolder ?? bundledPath('schemas', 'released'));
  }

  /** Raw topics are written as JSON, all others as Avro. */
  async encoder(topic: Topic): Promise<(value: unknown) => Buffer> {
    if (isRawTopic(topic)) return (value) => Buffer.from(JSON.stringify(value));
    const schema = this.current(topic);
    const header = this.headers.get(topic) ?? (await this.headerFor(topic, schema));
    this.headers.set(topic, header);
    return (value) => Buffer.concat([header, schema.type.toBuffer(value)]);
  }

  /** Reads either Avro framing, and JSON on a raw topic. Throws `BadRecord` if the bytes are at fault. */
  async decode(topic: Topic, bytes: Buffer): Promise<unknown> {
    const headerSize = bytes[0] === 0xc3 && bytes[1] === 0x01 ? 10 : bytes[0] === 0 ? 5 : 0;
    if (headerSize === 0) {
      if (!isRawTopic(topic)) throw new BadRecord('not Avro: the message has no schema header');
      if (!isUtf8(bytes)) throw new BadRecord('neither Avro nor UTF-8 JSON');
      return parseJson(bytes.toString().trim());
    }
    if (bytes.length < headerSize) throw new BadRecord('the Avro header is cut short');

    const key = topic + bytes.toString('latin1', 0, headerSize);
    const read = this.readers.get(key) ?? this.reader(topic, await this.writerSchema(topic, bytes));
    this.readers.set(key, read);
    try {
      return read(bytes.subarray(headerSize));
    } catch {
      throw new BadRecord('the Avro body does not match the schema that its header names');
    }
  }

  private current(topic: Topic): ReleasedSchema {
    const schema = this.released.findLast(({ name }) => name === TOPICS[topic]);
    if (!schema) throw new Error(`No released schema for ${topic}.`);
    return schema;
  }

  private async headerFor(topic: Topic, schema: ReleasedSchema): Promise<Buffer> {
    const { registry, topicPrefix = '' } = this.options;
    if (!registry) return schema.header;
    const header = Buffer.alloc(5);
    header.writeUInt32BE(await registry.register(`${topicPrefix}${topic}-value`, schema.text), 1);
    return header;
  }

  private async writerSchema(topic: Topic, bytes: Buffer): Promise<string> {
    if (bytes[0] === 0) {
      if (!this.options.registry)
        throw new BadRecord('Confluent wire format, but SCHEMA_REGISTRY_URL is not set');
      return this.options.registry.schema(bytes.readUInt32BE(1));
    }
    const schema = this.released.find(({ header }) => header.equals(bytes.subarray(0, 10)));
    if (!schema) throw new BadRecord(`unknown Avro schema fingerprint ${bytes.toString('hex', 2, 10)}`);
    if (schema.name !== TOPICS[topic]) throw new BadRecord(`a ${schema.name} does not belong on ${topic}`);
    return schema.text;
  }

  private reader(topic: Topic, writerText: string): Reader {
    const { type } = this.current(topic);
    try {
      if (isRawTopic(topic)) return foreignReader(writerText);
      const resolver = type.createResolver(avro.Type.forSchema(JSON.parse(writerText) as Schema));
      return (body) => readBody(resolver, body);
    } catch {
      throw new BadRecord(`its Avro schema cannot be read as a ${TOPICS[topic]}`);
    }
  }
}
