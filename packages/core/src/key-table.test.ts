import * as fc from 'fast-check';
import { KeyTable } from './key-table.js';

test('it holds what a Map would, as it grows', async () => {
  const key = fc
    .oneof(fc.integer({ min: -50, max: 50 }), fc.integer({ min: 1, max: 2 ** 52 }))
    .filter(Boolean);
  await fc.assert(
    fc.property(fc.array(key, { maxLength: 200, size: 'max' }), key, (keys, other) => {
      const [table, map] = [new KeyTable(Float64Array, 2), new Map()];
      for (const each of keys) {
        const at = table.add(each);
        table.cells[at + 1]++;
        map.set(each, (map.get(each) ?? 0) + 1);
      }
      expect(keys.map((each) => table.cells[table.find(each) + 1])).toEqual(
        keys.map((each) => map.get(each)),
      );
      expect(table.has(other)).toBe(map.has(other));
    }),
  );
});
