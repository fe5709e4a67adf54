import avro, { type Schema } from 'avsc';
import { readBody } from './avro-body.js';

/** Reads a long as its digits: avsc's own type throws near 2^53, below where tweet ids live. */
const exactLong = avro.types.LongType.__with({
  fromBuffer: (bytes: Buffer) => bytes.readBigInt64LE().toString(),
  toBuffer: (digits: string) => Buffer.from(BigInt64Array.of(BigInt(digits)).buffer),
  fromJSON: String,
  toJSON: Number,
  isValid: (value: unknown) => typeof value === 'string',
  compare: (a: string, b: string) => Math.sign(Number(BigInt(a) - BigInt(b))),
});

/** Milliseconds in one unit of each Avro time type. */
const TIME_UNITS = new Map([
  ['date', 86_400_000],
  ['timestamp-millis', 1],
  ['timestamp-micros', 1e-3],
  ['timestamp-nanos', 1e-6],
]);

interface Declared {
  type?: Declared | Declared[];
  logicalType?: string;
  fields?: { name: string; type: Declared | Declared[] }[];
}

/** Reads another producer's Avro record into the plain values that JSON would have held. */
export function foreignReader(schemaText: string): (body: Buffer) => unknown {
  const schema = JSON.parse(schemaText) as Declared;
  const type = avro.Type.forSchema(schema as Schema, {
    typeHook: (part) =>
      part === 'long' || (part as { type?: unknown }).type === 'long' ? exactLong : undefined,
  });
  const times = (schema.fields ?? []).flatMap((field) =>
    [field.type].flat().flatMap(({ logicalType }) => {
      const unit = TIME_UNITS.get(logicalType ?? '');
      return unit === undefined ? [] : [{ name: field.name, unit }];
    }),
  );
  return (body) => {
    const record = readBody(type, body) as Record<string, unknown>;
    for (const { name, unit } of times) {
      if (record[name] !== null) record[name] = new Date(Math.round(Number(record[name]) * unit));
    }
    return record;
  };
}
