import * as fc from 'fast-check';
import { epochBatches } from './batches.js';

test('over the epochs, each row is shown as often as it asks, in batches of the given size', async () => {
  const row = fc.record({
    length: fc.integer({ min: 2, max: 30 }),
    repeats: fc.constantFrom(0.25, 0.5, 1, 1.25),
  });
  await fc.assert(
    fc.property(
      fc.array(row, { maxLength: 200, size: 'max' }),
      fc.integer({ min: 1, max: 9 }),
      (specs, size) => {
        const rows = specs.map(({ length, repeats }, id) => ({ id, ids: new Array(length), repeats }));
        const batches = [0, 1, 2, 3].flatMap((epoch) => epochBatches(rows, epoch, size, 1));
        const shown = rows.map(() => 0);
        for (const { id } of batches.flat()) shown[id]++;
        expect(shown).toEqual(rows.map(({ repeats }) => 4 * repeats));
        expect(batches.every(({ length }) => length > 0 && length <= size)).toBe(true);
      },
    ),
    { numRuns: 50 },
  );
});
