import { Rig } from './rig.js';
import { brokerRestart, clickhouseAway } from './service-faults.js';
import { BEFORE_WRITING, earlyCommit, kills, scaling, zombies } from './worker-faults.js';

// The short form of `npm run faults`. It has a broker of its own, because it kills it. The tests build on each other.
const rig = new Rig(7);
beforeAll(() => rig.start());
afterAll(() => rig.close());

test('every worker is killed with a batch in hand', async () => {
  expect(await kills(rig, 6)).toMatch(/^6 kills/);
  const { rows, differences } = await rig.compare();
  expect(differences).toEqual([]);
  expect(rows.dead_letters).toBeGreaterThan(0);
});

test('the tracer is scaled, it and the preprocessor are suspended, and the broker and ClickHouse are killed', async () => {
  await scaling(rig, ['knowledge-tracer']);
  await zombies(rig, BEFORE_WRITING);
  await brokerRestart(rig, 'SIGKILL');
  await clickhouseAway(rig, 2, 200);
  expect((await rig.compare()).differences).toEqual([]);
});

test('the comparison fails when offsets are committed early', async () => {
  await earlyCommit(rig, 'knowledge-tracer');
  expect((await rig.compare()).differences).toContainEqual(expect.stringMatching(/^mastery:/));
});

test('in an outage, SIGTERM ends a running worker and a starting one with 0', async () => {
  await rig.warehouse.stop('SIGKILL');
  const workers = [rig.worker('preprocessor'), rig.launch('knowledge-tracer')];
  const before = workers.map(({ logs }) => logs.length);
  await rig.feed();
  for (const [i, worker] of workers.entries())
    await worker.until(() => worker.logs.slice(before[i]).some(({ attempt }) => attempt), 'to try again');
  const probe = (path) => Promise.all(workers.map(async (worker) => (await worker.get(path)).status));
  expect(await probe('/livez')).toEqual([200, 200]);
  expect((await probe('/readyz'))[1]).toBe(503);
  await Promise.all(workers.map((worker) => worker.stop()));
  expect(workers.map(({ logs }) => logs.at(-1).msg)).toEqual(['Stopped.', 'Stopped.']);
});

test("a fatal error is a JSON line with the worker's name, and no secret", async () => {
  rig.env.COURSEPULSE_PSEUDONYM_KEY = 'a secret';
  const worker = rig.launch('clickhouse-sink');
  expect((await worker.handle.done).code).toBe(1);
  expect(worker.logs).toMatchObject([
    { level: 'fatal', worker: 'clickhouse-sink', msg: expect.stringContaining('PSEUDONYM_KEY') },
  ]);
  expect(worker.handle.stderr).not.toContain('a secret');
});
