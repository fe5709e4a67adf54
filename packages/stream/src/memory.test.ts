import { setImmediate } from 'node:timers/promises';
import { collect, raw, transportContract } from '../../../test/support/transport-contract.js';
import { MemoryTransport } from './memory.js';

transportContract(() => new MemoryTransport());

test('a slow worker holds the publisher back, and its failure reaches the publisher', async () => {
  const transport = new MemoryTransport();
  let fail;
  collect(transport, 'raw.posts', () => new Promise((_, reject) => (fail = reject)));
  let published = 0;
  const publishing = (async () => {
    for (; published < 100; published++) await transport.publish([raw(published)]);
  })();
  await setImmediate();
  expect(published).toBe(2);
  fail(new Error('a bug'));
  await expect(publishing).rejects.toThrow('a bug');
  await expect(transport.drained()).rejects.toThrow('a bug');
});
