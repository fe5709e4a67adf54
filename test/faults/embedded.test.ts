import { scratch } from '../support/scratch.js';
import { killedRuns } from './embedded-fault.js';

const { folder } = scratch();

test('a run that is killed midway, twice, and run again ends with the views of an undisturbed one', async () => {
  const { killed, attempts, differences } = await killedRuns(7, folder, { trials: 1, kills: 2 });
  expect(differences).toEqual([]);
  expect(killed).toBe(2);
  expect(attempts).toBeGreaterThan(4_000);
});
