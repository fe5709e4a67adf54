import { createRequire } from 'node:module';
import * as fc from 'fast-check';
import { encodeRecord } from './record.js';

const theirs = createRequire(import.meta.url)('kafkajs/src/protocol/recordBatch/record/v0');

test('a record has the same bytes as kafkajs gives it', async () => {
  const bytes = fc.nat(20_000).map((length) => Buffer.alloc(length, length));
  const given = fc.oneof(fc.string({ unit: 'grapheme' }), bytes);
  const field = fc.option(given);
  const record = fc.record({
    offsetDelta: fc.nat(500_000),
    timestampDelta: fc.nat(2 ** 20),
    key: field,
    value: field,
    headers: fc.dictionary(fc.string(), fc.oneof(given, fc.array(given, { maxLength: 2 })), { maxKeys: 3 }),
  });
  await fc.assert(fc.property(record, (each) => encodeRecord(each).buffer.equals(theirs(each).buffer)));
});
