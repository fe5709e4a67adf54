import { createRequire } from 'node:module';

interface Tap {
  pos: number;
  writeLong(value: number): void;
  writeBytes(bytes: Buffer): void;
}

// Kafka writes numbers and byte strings as Avro does.
const { Tap } = createRequire(import.meta.url)('avsc/lib/utils.js') as { Tap: new (bytes: Buffer) => Tap };

type Field = Buffer | string | null | undefined;

interface Unencoded {
  offsetDelta: number;
  timestampDelta: number;
  key?: Field;
  value: Field;
  headers?: Record<string, Field | Field[]>;
}

/** The most that a length takes, and that a record's other numbers take together. */
const [LENGTH, NUMBERS] = [5, 26];

const bytesOf = (field: Field): Buffer | null =>
  typeof field === 'string' ? Buffer.from(field) : (field ?? null);

/** One record of a batch, in the shape of kafkajs's encoders. Theirs allocate and clear a buffer for each, and count in BigInt. */
export function encodeRecord({
  offsetDelta,
  timestampDelta,
  key,
  value,
  headers = {},
}: Unencoded): Record<'buf' | 'buffer', Buffer> {
  const fields = [bytesOf(key), bytesOf(value)];
  for (const name in headers)
    for (const each of [headers[name]].flat()) fields.push(bytesOf(name), bytesOf(each));
  const buf = Buffer.allocUnsafe(
    fields.reduce((size, field) => size + LENGTH + (field?.length ?? 0), LENGTH + NUMBERS),
  );
  const tap = new Tap(buf);
  tap.pos = LENGTH;
  // It has no attributes.
  for (const number of [0, timestampDelta, offsetDelta]) tap.writeLong(number);
  fields.forEach((field, i) => {
    if (field) tap.writeBytes(field);
    else tap.writeLong(-1);
    if (i === 1) tap.writeLong(fields.length / 2 - 1);
  });

  // The length goes just before the body, once its own size is known.
  const end = tap.pos;
  tap.pos = 0;
  tap.writeLong(end - LENGTH);
  const start = LENGTH - tap.pos;
  return { buf, buffer: buf.copyWithin(start, 0, tap.pos).subarray(start, end) };
}
