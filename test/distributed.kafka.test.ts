import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import getPort from 'get-port';
import { readSettings } from '@coursepulse/core';
import { FLOW, WORKER_NAMES as WORKERS } from '@coursepulse/events';
import { activate } from '@coursepulse/pipeline';
import { Warehouse } from '@coursepulse/warehouse';
import { withAdmin } from '../packages/stream/src/kafka/admin.js';
import { createClient } from '../packages/stream/src/kafka/client.js';
import { cli, jsonLines, ok, query, SAMPLE_ARGS, start, viewContents } from './support/cli.js';
import { mockService } from './support/mock-service.js';
import { scratch, until } from './support/scratch.js';
import { untrainedDkt } from './support/tracing.js';

const { file, path } = scratch();
const prefix = `test-${randomUUID()}.`;
const port = await getPort();
const webhook = await mockService(() => ({}));
const faq = file('question,answer\nWhen is the assignment due?,On Sunday.\n');
const shared = { COURSEPULSE_PSEUDONYM_KEY: 'the same key for both runs' };
const env = {
  ...shared,
  KAFKA_BROKERS: process.env.KAFKA_BROKERS,
  KAFKA_TOPIC_PREFIX: prefix,
  KAFKA_PARTITIONS: '3',
  KAFKA_SESSION_TIMEOUT_MS: '6000',
  COURSEPULSE_WEBHOOK_URL: webhook.url,
  CLICKHOUSE_URL: `http://127.0.0.1:${port}`,
};
const kafka = createClient(readSettings(env));
const running = new Map();
const everStarted = [];

function launch(name) {
  const args =
    name === 'warehouse' ? ['warehouse', '--data', path('served'), '--port', `${port}`] : ['worker', name];
  everStarted.push(running.set(name, start(args, { env })).get(name));
  return until(
    () => /CLICKHOUSE_URL|Started/.test(running.get(name).stdout + running.get(name).stderr),
    `${name} to start`,
  );
}

const sql = async (text) =>
  jsonLines(
    await (await fetch(env.CLICKHOUSE_URL, { method: 'POST', body: `${text} FORMAT JSONEachRow` })).text(),
  );

/** Waits until each worker, from first to last, has committed all of its input. */
const drained = () =>
  withAdmin(kafka, async (admin) => {
    for (const [worker, { reads: topics }] of Object.entries(FLOW)) {
      for (const topic of topics.map((name) => prefix + name)) {
        await until(
          async () => {
            const ends = await admin.fetchTopicOffsets(topic);
            const [{ partitions }] = await admin.fetchOffsets({
              groupId: `${prefix}coursepulse.${worker}`,
              topics: [topic],
            });
            return ends.every(
              ({ partition, high }) =>
                high === '0' || partitions.some((at) => at.partition === partition && at.offset === high),
            );
          },
          `${worker} to finish ${topic}: ${running.get(worker).stderr}`,
        );
      }
    }
  });

/** For the attempts that have no course. The sample's get the cold start. */
async function activateDkt(location) {
  const warehouse = await Warehouse.open(location);
  const skills = Array.from({ length: 11 }, (_, i) => `e${i}`);
  await activate(warehouse, 'tracing', untrainedDkt(skills, '')).finally(() => warehouse.close());
}

beforeAll(async () => {
  await launch('warehouse');
  await ok(['migrate'], { env });
  await ok(['knowledge', faq], { env });
  await activateDkt({ url: env.CLICKHOUSE_URL });
  await Promise.all(WORKERS.map(launch));
});
afterAll(async () => {
  webhook.close();
  await Promise.all(everStarted.map(({ stop }) => stop('SIGKILL')));
  await withAdmin(kafka, async (admin) =>
    admin.deleteTopics({ topics: (await admin.listTopics()).filter((topic) => topic.startsWith(prefix)) }),
  );
});

test('separate workers give the views of an embedded run', async () => {
  const undated = Array.from(
    { length: 3_000 },
    (_, i) => `l${i % 37}@example.org,e${i % 11},${Number((i * i) % 7 > 2)}\n`,
  );
  const inputs = [
    ...SAMPLE_ARGS,
    ...['--attempts', file(`learner_id,exercise_id,correct\n${undated.join('')}`)],
    ...[
      '--reviews',
      file(
        'review_id,text,rating\ne1,Long. Very long. Too long.,2\n,Great course,5\nbad,Fine,9\n,Great course,5\ne1,Short.,2\ne1,Long. Very long. Too long.,2\n',
      ),
    ],
  ];
  const embedded = path();
  await ok(['knowledge', faq, '--data', embedded]);
  await activateDkt({ folder: embedded });
  await ok(['run', '--data', embedded, ...inputs], { env: shared });

  const produced = await ok(['produce', ...inputs], { env });
  expect(produced).toMatch(/^read \d+ = sent \d+ \+ rejected 1 \+ skipped 0/);
  await drained();

  expect(await viewContents({ url: env.CLICKHOUSE_URL })).toEqual(await viewContents({ folder: embedded }));
  expect(await sql('SELECT uniqExact(learner_id) AS learners FROM recommendations')).toEqual([
    { learners: 37 },
  ]);
  const health = 'SELECT * EXCEPT as_of FROM course_health ORDER BY course_id';
  const summary = await query(embedded, health);
  await until(async () => isDeepStrictEqual(await sql(health), summary), 'the sink to refresh the rollups');
  const letters = 'SELECT * EXCEPT rejected_at FROM dead_letters';
  expect(await sql(letters)).toEqual(await query(embedded, letters));
  expect(await sql("SELECT text FROM review_sentences WHERE review_id = 'e1'")).toEqual([{ text: 'Short.' }]);
});

test("another producer's JSON is labelled, its garbage is a dead letter, and tail shows the stream", async () => {
  const producer = kafka.producer();
  await producer.connect();
  const values = [
    '{"tweet_id": 1293847561029384757, "course_id": "live", "text": "Loving it, mail jo@example.org"}',
    '{"course_id": "live", "text": "secret words',
    '{"course_id": "live", "text": "secret words", "created_at": "soon"}',
    ...Array(2).fill('{"course_id": "live", "text": "Two people wrote this"}'),
    ...Array(2).fill(
      '{"course_id": "live", "text": "This was sent twice", "created_at": "2026-01-05T09:30:01Z"}',
    ),
  ];
  await producer.send({
    topic: `${prefix}raw.tweets`,
    messages: values.map((value) => ({ value, partition: 0 })),
  });
  await producer.disconnect();
  await drained();

  const tweets = await sql("SELECT tweet_id, text FROM tweets WHERE course_id = 'live' ORDER BY text");
  expect(tweets.map(({ text }) => text)).toEqual([
    'Loving it, mail [email]',
    'This was sent twice',
    'Two people wrote this',
    'Two people wrote this',
  ]);
  expect(tweets[0].tweet_id).toBe('1293847561029384757');
  expect(
    await sql("SELECT position, reason FROM dead_letters WHERE worker = 'preprocessor' ORDER BY position"),
  ).toEqual([
    {
      position: expect.stringMatching(/raw\.tweets:0:\d+$/),
      reason: expect.stringContaining('not valid JSON'),
    },
    {
      position: expect.stringMatching(/raw\.tweets:0:\d+$/),
      reason: expect.stringContaining('created_at is not a date'),
    },
  ]);

  const tailed = jsonLines(await ok(['tail', 'labeled.tweets', '--from-beginning', '--limit', '2'], { env }));
  expect(tailed).toMatchObject(
    Array(2).fill({
      envelope: { deleted: false, version: { revision: 1, generation: expect.any(Number) } },
      sentiment: expect.any(String),
    }),
  );
});

test('the webhook gets the draft for a live post once, and none of the backfill', async () => {
  const live = file(
    `post_id,created_at,text\nlive,${new Date().toISOString()},When is the assignment due?\n`,
  );
  for (let times = 0; times < 2; times++) {
    await ok(['produce', '--posts', live], { env });
    await drained();
  }
  expect(webhook.requests.map(({ body }) => body)).toMatchObject([
    { post_id: 'live', action: 'reply', reply: expect.stringContaining('On Sunday.') },
  ]);
});

test('workers stop cleanly on SIGTERM, and never logged a text', async () => {
  const results = await Promise.all(WORKERS.map((name) => running.get(name).stop()));
  expect(results.map(({ code }) => code)).toEqual(WORKERS.map(() => 0));
  expect(everStarted.map(({ stderr }) => stderr).join()).not.toMatch(/secret|example\.org|quizzes/);
});

test.each([
  [{ KAFKA_BROKERS: '' }, 'KAFKA_BROKERS is not set'],
  [{ CLICKHOUSE_URL: '' }, 'needs CLICKHOUSE_URL'],
  [{ KAFKA_TOPIC_PREFIX: 'never-migrated.' }, 'Run `coursepulse migrate` first'],
  [{ COURSEPULSE_PSEUDONYM_KEY: 'a different key altogether' }, 'is not the key'],
])('a worker started with %j says what is wrong', async (change, message) => {
  expect(await cli(['worker', 'preprocessor'], { env: { ...env, ...change } })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(message),
  });
});
