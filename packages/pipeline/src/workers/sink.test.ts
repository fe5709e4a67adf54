import { Breaker } from '@coursepulse/stream';
import { migrate, Warehouse } from '@coursepulse/warehouse';
import { review } from '../../../../test/support/records.js';
import { clickhouseSink } from './sink.js';

test('a value that ClickHouse refuses costs its record alone, but a missing table is blamed on none', async () => {
  const warehouse = await Warehouse.open('temporary');
  await migrate(warehouse);
  const sink = clickhouseSink(warehouse);
  const run = async (part) => (await sink.process(part, () => Promise.resolve()), []);
  const batch = [1, -1, 1].map((revision, i) => ({
    topic: 'labeled.reviews',
    position: `at:${i}`,
    value: review(i, [['assessment', 'positive']], { revision }),
  }));
  try {
    expect(await new Breaker().guard(batch, run)).toMatchObject([
      { of: { position: 'at:1' }, reason: expect.stringContaining('refused an insert into review_rows') },
    ]);
    expect(await warehouse.query('SELECT review_id FROM reviews ORDER BY review_id')).toEqual([
      { review_id: '0' },
      { review_id: '2' },
    ]);

    await warehouse.command('DROP TABLE review_rows');
    await expect(new Breaker().guard(batch, run)).rejects.toThrow(/^ClickHouse refused .* UNKNOWN_TABLE\.$/);
  } finally {
    await warehouse.close();
  }
});
