import { createRequire } from 'node:module';
import { addDecompressors } from './compression.js';
import { messagesOf } from './fetch-response.js';

const require = createRequire(import.meta.url);
const { RecordBatch } = require('kafkajs/src/protocol/recordBatch/v0');
const Record = require('kafkajs/src/protocol/recordBatch/record/v0');
addDecompressors();

const GZIP = 1;

async function batch(firstOffset, count, compression = GZIP) {
  const records = Array.from({ length: count }, (_, i) =>
    Record({ offsetDelta: i, value: `n${firstOffset + i}` }),
  );
  return (await RecordBatch({ compression, firstOffset, lastOffsetDelta: count - 1, records })).buffer;
}
const read = async (batches, budget) =>
  (await messagesOf(Buffer.concat(batches), budget)).map(({ offset, value, fault }) => [
    offset,
    fault ?? `${value}`,
  ]);

// A broker checks what it is sent, so only its disk can do this.
test.each([1, 2, 3, 4, 7])(
  'a corrupt batch in codec %i stands at its last offset, between its neighbours',
  async (codec) => {
    const corrupt = (await batch(1, 3)).fill(0xab, 61);
    corrupt.writeInt16BE(codec, 21);
    expect(await read([await batch(0, 1), corrupt, await batch(4, 1)])).toEqual([
      ['0', 'n0'],
      ['3', expect.stringContaining('3 records from offset 1 is corrupt')],
      ['4', 'n4'],
    ]);
  },
);

test('a batch that is cut short, or past the budget, is left for the next fetch', async () => {
  const [first, second] = [await batch(0, 1), await batch(1, 2)];
  for (const cut of [5, 30, second.length - 1])
    expect(await read([first, second.subarray(0, cut)])).toEqual([['0', 'n0']]);
  expect(await read([first, second], { bytes: 1 })).toEqual([['0', 'n0']]);
});

test('a batch may hold more records than a call may have arguments', async () => {
  expect(await messagesOf(await batch(0, 140_000))).toHaveLength(140_000);
});
