import { readSettings } from '@coursepulse/core';
import { KafkaTransport } from '@coursepulse/stream/kafka';
import { conclude, feedInputs } from '../inputs.js';
import type { InputOptions } from '../options.js';
import { print } from '../output.js';

export default async function produce(options: InputOptions): Promise<void> {
  const transport = new KafkaTransport(readSettings());
  const tally = await feedInputs(options, async (batches, counts) => {
    await transport.check();
    for await (const batch of batches) {
      counts.read += batch.length;
      await transport.publish(batch);
      for (const { topic, value } of batch) {
        if (topic === 'dead-letters') counts.reject(value);
        else counts.stored++;
      }
    }
  }).finally(() => transport.close());

  const { read, stored: sent, rejected, skipped } = tally;
  await print([
    options.json
      ? JSON.stringify({ read, sent, rejected, skipped })
      : `read ${read} = sent ${sent} + rejected ${rejected} + skipped ${skipped}`,
  ]);
  conclude(tally, options);
}
