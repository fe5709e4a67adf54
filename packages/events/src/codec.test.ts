import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import avro from 'avsc';
import * as fc from 'fast-check';
import { BadRecord, bundledPath, Unavailable } from '@coursepulse/core';
import { mockRegistry } from '../../../test/support/mock-registry.js';
import { attempt } from '../../../test/support/records.js';
import { scratch } from '../../../test/support/scratch.js';
import { Codec } from './codec.js';
import { singleObjectHeader } from './fingerprint.js';
import { SchemaRegistry } from './registry.js';

const { path } = scratch();
const schemaOf = (name) =>
  JSON.parse(readFileSync(bundledPath('schemas/released', `${name}.v1.avsc`), 'utf8'));
const typeOf = (name) => avro.Type.forSchema(schemaOf(name));
const codec = new Codec();

test('the single-object header holds the fingerprint that fastavro computes', () => {
  expect(singleObjectHeader(typeOf('LabeledReview')).toString('hex')).toBe('c301a478424ea4eebd73');
});

test('a record survives the round trip, and is refused on a topic of another record', async () => {
  const bytes = (await codec.encoder('attempts.clean'))(attempt(1, { attempted_at: 1767603600123 }));
  expect(await codec.decode('attempts.clean', bytes)).toEqual(attempt(1, { attempted_at: 1767603600123 }));
  await expect(codec.decode('labeled.reviews', bytes)).rejects.toThrow(
    'Attempt does not belong on labeled.reviews',
  );
});

test('a later release reads what this one wrote', async () => {
  const schemaFolder = path();
  cpSync(bundledPath('schemas/released'), schemaFolder, { recursive: true });
  const next = schemaOf('Attempt');
  next.fields.unshift({ name: 'hints', type: 'int', default: 7 });
  writeFileSync(`${schemaFolder}/Attempt.v99.avsc`, JSON.stringify(next));
  const old = (await codec.encoder('attempts.clean'))(attempt(1));
  expect(await new Codec({ schemaFolder }).decode('attempts.clean', old)).toEqual({
    ...attempt(1),
    hints: 7,
  });
});

test('a raw topic takes JSON with exact ids, and Avro', async () => {
  const tweet = await codec.decode('raw.tweets', Buffer.from('\uFEFF{"tweet_id": 1293847561029384757}'));
  expect(tweet).toEqual({ tweet_id: '1293847561029384757' });
  const type = typeOf('RawReview');
  const bytes = Buffer.concat([
    singleObjectHeader(type),
    type.toBuffer({ text: 'Fine', rating: 4.5, created_at: 1767603600000 }),
  ]);
  expect(await codec.decode('raw.reviews', bytes)).toMatchObject({
    text: 'Fine',
    rating: 4.5,
    created_at: new Date(1767603600000),
  });
});

test('any bytes give a value or a BadRecord', async () => {
  const headers = ['', '00', '7b22', singleObjectHeader(typeOf('RawAttempt')).toString('hex')];
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(...headers), fc.uint8Array(), async (header, body) => {
      const bytes = Buffer.concat([Buffer.from(header, 'hex'), body]);
      await codec.decode('raw.attempts', bytes).catch((error) => expect(error).toBeInstanceOf(BadRecord));
    }),
  );
});

test('refuses a list that claims a billion items, and JSON nested without end', async () => {
  const body = Buffer.from('000000' + '02' + '80a8d6b907', 'hex');
  await expect(
    codec.decode('raw.attempts', Buffer.concat([singleObjectHeader(typeOf('RawAttempt')), body])),
  ).rejects.toThrow('does not match');
  await expect(codec.decode('raw.posts', Buffer.from('['.repeat(500_000)))).rejects.toThrow(
    'nested too deeply',
  );
});

describe('with a schema registry', () => {
  let mock, registered, confluent;
  beforeAll(async () => {
    mock = await mockRegistry();
    ({ registered } = mock);
    confluent = new Codec({ registry: new SchemaRegistry(mock.url) });
  });
  afterAll(() => mock.close());

  test("writes the Confluent wire format, and registers the schema's whole text", async () => {
    const bytes = (await confluent.encoder('attempts.clean'))(attempt(1));
    expect(bytes.toString('hex', 0, 5)).toBe('0000000001');
    expect(registered).toEqual([
      { url: '/subjects/attempts.clean-value/versions', schema: expect.stringContaining('timestamp-millis') },
    ]);
    expect(await confluent.decode('attempts.clean', bytes)).toEqual(attempt(1));
    await expect(codec.decode('attempts.clean', bytes)).rejects.toThrow('SCHEMA_REGISTRY_URL is not set');
  });

  test("reads a producer's own schema by field name, with exact longs and its time unit", async () => {
    const fields = [
      { name: 'tweet_id', type: 'long' },
      { name: 'created_at', type: { type: 'int', logicalType: 'date' } },
    ];
    const id = registered.push({ schema: JSON.stringify({ type: 'record', name: 'Theirs', fields }) });
    // The largest long, then day 20,000.
    const bytes = Buffer.from(`000000000${id}feffffffffffffffff01c0b802`, 'hex');
    expect(await confluent.decode('raw.tweets', bytes)).toEqual({
      tweet_id: '9223372036854775807',
      created_at: new Date('2024-10-04'),
    });
  });

  test('an unknown id is a bad record, but an outage is not', async () => {
    const bytes = Buffer.from('000000006300', 'hex');
    await expect(confluent.decode('raw.tweets', bytes)).rejects.toThrow(
      new BadRecord('schema 99 is not in the registry'),
    );
    mock.status = 503;
    await expect(confluent.decode('raw.tweets', bytes)).rejects.toBeInstanceOf(Unavailable);
  });
});
