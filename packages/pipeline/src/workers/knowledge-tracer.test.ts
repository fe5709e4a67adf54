import { COLD_START } from '@coursepulse/tracing';
import { migrate, Warehouse } from '@coursepulse/warehouse';
import { attempt, minute } from '../../../../test/support/records.js';
import { knowledgeTracer } from './knowledge-tracer.js';
import { clickhouseSink } from './sink.js';

let warehouse;
beforeAll(async () => migrate((warehouse = await Warehouse.open('temporary'))));
afterAll(() => warehouse.close());

const newTracer = (cached) =>
  knowledgeTracer(warehouse, () => ({ model: COLD_START, generation: 1 }), cached);
const deliver = (attempts) => attempts.map((value) => ({ topic: 'attempts.clean', value }));
const feed = async (tracer, attempts) =>
  clickhouseSink(warehouse).process((await tracer.process(deliver(attempts))).outputs);

const attempts = Array.from({ length: 24 }, (_, i) =>
  attempt(i, { learner: `l${i % 3}`, correct: Number(i % 5 > 1), attempted_at: minute(i) }),
);

async function outcome(work) {
  for (const table of ['attempt_log', 'attempt_rows']) await warehouse.command(`TRUNCATE TABLE ${table}`);
  await work();
  return [
    await warehouse.query('SELECT * FROM attempts ORDER BY learner_id, position'),
    await warehouse.query('SELECT * FROM mastery ORDER BY learner_id'),
  ];
}

let undisturbed;
beforeAll(async () => (undisturbed = await outcome(() => feed(newTracer(), attempts))));

test('mastery is the level after the last attempt, with all its evidence', () => {
  expect(undisturbed[0]).toHaveLength(24);
  expect(undisturbed[1]).toMatchObject(
    [0, 1, 2].map((i) => ({
      learner_id: `l${i}`,
      skill: 'algebra',
      evidence: 8,
      last_attempted_at: `2026-01-05 09:2${i + 1}:00.000`,
    })),
  );
});

test('a cache too small for two learners changes nothing', async () => {
  const tracer = newTracer(2000);
  const result = await outcome(async () => {
    for (let from = 0; from < 24; from += 4) await feed(tracer, attempts.slice(from, from + 4));
  });
  expect(result).toEqual(undisturbed);
});

test('a crash between logging a late attempt and publishing its results is mended by redelivery', async () => {
  const [late, ...rest] = attempts;
  const result = await outcome(async () => {
    await feed(newTracer(), rest);
    await newTracer().process(deliver([late]));
    await feed(newTracer(), [late]);
  });
  expect(result).toEqual(undisturbed);
});

test('after a reset it takes up what another tracer did meanwhile', async () => {
  const [first, second] = [newTracer(), newTracer()];
  const result = await outcome(async () => {
    await feed(first, attempts.slice(0, 8));
    await feed(second, attempts.slice(8, 16));
    first.reset();
    await feed(first, attempts.slice(16));
  });
  expect(result).toEqual(undisturbed);
});

test('late attempts that bring back many logs are published in parts, each after its log entries', async () => {
  const learners = Array.from({ length: 600 }, (_, i) => `many-${i}`);
  const at = (learner, i) => attempt(i, { learner, attempted_at: minute(i) });
  const tracer = newTracer();
  await tracer.process(
    deliver(learners.flatMap((learner) => Array.from({ length: 40 }, (_, i) => at(learner, i + 1)))),
    async () => undefined,
  );

  const parts = [];
  const publish = async (part) => {
    const [{ late }] = await warehouse.query('SELECT count() AS late FROM attempt_log WHERE arrival = 41');
    parts.push([part.length, late]);
  };
  await publish((await tracer.process(deliver(learners.map((learner) => at(learner, 0))), publish)).outputs);
  expect(parts).toEqual([
    [500 * 41, 500],
    [100 * 41, 600],
  ]);
});
