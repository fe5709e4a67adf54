import { chmodSync, copyFileSync, readdirSync, readFileSync } from 'node:fs';
import getPort from 'get-port';
import { bundledPath, readSettings, Unavailable, UserError } from '@coursepulse/core';
import { FLOW, TOPIC_NAMES, WORKER_NAMES } from '@coursepulse/events';
import { activate } from '@coursepulse/pipeline';
import { Inspector, KafkaTransport } from '@coursepulse/stream/kafka';
import { Warehouse } from '@coursepulse/warehouse';
import { withAdmin } from '../packages/stream/src/kafka/admin.js';
import { createClient } from '../packages/stream/src/kafka/client.js';
import { entriesOf, readConfigs } from '../packages/stream/src/kafka/retention.js';
import { assemble } from '../scripts/images/assemble.js';
import { allow, DOCUMENTED, documentedAcls } from './support/acls.js';
import { certificate } from './support/certificates.js';
import { cli, jsonLines, ok } from './support/cli.js';
import { programs } from './support/program.js';
import { librdkafka } from './support/python.js';
import { scratch, until } from './support/scratch.js';
import { passwordOf, startSecureBroker } from './support/secure-broker.js';
import { untrainedDkt } from './support/tracing.js';

const launch = programs();
let broker, root;
afterAll(() => broker.stop());
const { file, folder, path } = scratch();
const SCRAM_PASSWORD = 'a s3cret, with = and é';
const DAY = 86_400_000;

const as = (user, more) => ({
  KAFKA_BROKERS: broker.sasl,
  KAFKA_TLS_CA_FILE: broker.authority.cert,
  KAFKA_SASL_MECHANISM: 'plain',
  KAFKA_SASL_USERNAME: user,
  KAFKA_SASL_PASSWORD: passwordOf(user),
  KAFKA_PARTITIONS: '1',
  ...more,
});
const mutual = (client) => ({
  KAFKA_BROKERS: broker.mutual,
  KAFKA_TLS_CA_FILE: broker.authority.cert,
  KAFKA_TLS_CERT_FILE: client?.cert,
  KAFKA_TLS_KEY_FILE: client?.key,
});
const transport = (env) => new KafkaTransport(readSettings(env));
const connect = async (env) => new Inspector(readSettings(env), 60_000).brokers();
const asRoot = (work) => withAdmin(root, work);
const configOf = async (topic) => (await asRoot((admin) => readConfigs(admin, [topic])))[0].own;
const setConfig = (name, config) =>
  asRoot((admin) => admin.alterConfigs({ resources: [{ type: 2, name, configEntries: entriesOf(config) }] }));
async function sendAsRoot(topics, message) {
  const producer = root.producer();
  await producer.connect();
  await producer.sendBatch({ topicMessages: topics.map((topic) => ({ topic, messages: [message] })) });
  await producer.disconnect();
}

beforeAll(async () => {
  const others = ['migrate', 'viewer', 'keeper', 'doctor', 'stranger', 'groupless'];
  broker = await startSecureBroker(path, [...Object.keys(DOCUMENTED), ...others]);
  root = createClient(readSettings({ KAFKA_BROKERS: broker.address }));
  const everywhere = (user, ...operations) =>
    operations.flatMap((operation) =>
      [...TOPIC_NAMES, 'own.*'].map((topic) => allow(user, operation, 'TOPIC', topic)),
    );
  const acl = [
    ...documentedAcls(),
    ...everywhere('migrate', 'DESCRIBE', 'CREATE'),
    ...everywhere('viewer', 'DESCRIBE'),
    ...everywhere('keeper', 'DESCRIBE', 'DESCRIBE_CONFIGS', 'ALTER_CONFIGS'),
    ...everywhere('doctor', 'DESCRIBE', 'DESCRIBE_CONFIGS'),
    ...everywhere('groupless', 'READ'),
    allow('doctor', 'DESCRIBE', 'GROUP', 'coursepulse.*'),
  ];
  await asRoot((admin) => admin.createAcls({ acl }));
  await librdkafka('scram', broker.address, 'scram', SCRAM_PASSWORD);
});

describe('connecting', () => {
  const scram = (KAFKA_SASL_MECHANISM, password = SCRAM_PASSWORD) =>
    as('scram', { KAFKA_SASL_MECHANISM, KAFKA_SASL_PASSWORD: password });

  test.each([
    ['PLAIN', () => as('viewer')],
    ['SCRAM-SHA-256', () => scram('scram-sha-256')],
    ['SCRAM-SHA-512', () => scram('scram-sha-512')],
    ['mutual TLS', () => mutual(certificate(path, 'client', broker.authority))],
  ])('works by %s', async (_name, settings) => {
    const env = settings();
    // A new login reaches the broker a moment after it is acknowledged.
    await until(() => connect(env).catch(() => false));
    expect(await connect(env)).toBe(1);
  });

  const named = () => broker.sasl.replace('127.0.0.1', 'localhost');
  test.each([
    [
      'a wrong password',
      () => as('viewer', { KAFKA_SASL_PASSWORD: 'not the s3cret' }),
      'KAFKA_SASL_PASSWORD',
    ],
    ['a wrong SCRAM password', () => scram('scram-sha-512', 'not the s3cret'), 'KAFKA_SASL_PASSWORD'],
    ['no authority', () => as('viewer', { KAFKA_TLS_CA_FILE: '' }), 'Set KAFKA_TLS_CA_FILE'],
    [
      'another authority',
      () => as('viewer', { KAFKA_TLS_CA_FILE: certificate(path, 'other').cert }),
      'Set KAFKA_TLS_CA_FILE',
    ],
    ['another host name', () => as('viewer', { KAFKA_BROKERS: named() }), 'for another name'],
    [
      'SASL on a listener without',
      () => as('viewer', { KAFKA_BROKERS: broker.address, KAFKA_TLS: 'off', KAFKA_TLS_CA_FILE: '' }),
      'takes no SASL',
    ],
    [
      'an authority that is no PEM',
      () => as('viewer', { KAFKA_TLS_CA_FILE: file('s3cret') }),
      'KAFKA_TLS_CA_FILE holds no PEM',
    ],
    [
      "another certificate's key",
      () => mutual({ ...certificate(path, 'odd'), key: broker.authority.key }),
      'is not the key',
    ],
  ])('with %s is not waited out, and the error names the cause', async (_name, settings, advice) => {
    const error = await connect(settings()).catch((thrown) => thrown);
    expect([error.constructor, error.message]).toEqual([UserError, expect.stringContaining(advice)]);
    expect(error.stack).not.toContain('s3cret');
  });

  // The broker's alert races with its closing of the connection, and the advice names the setting either way.
  test.each([
    ['no client certificate', () => mutual(), 'KAFKA_TLS_CERT_FILE'],
    [
      'a client certificate of another authority',
      () => mutual(certificate(path, 'self')),
      'KAFKA_TLS_CERT_FILE',
    ],
    ['no TLS', () => ({ KAFKA_BROKERS: broker.mutual }), 'KAFKA_TLS'],
    ['TLS on a plain listener', () => ({ KAFKA_BROKERS: broker.address, KAFKA_TLS: 'on' }), 'KAFKA_TLS'],
    ['no SASL', () => ({ ...mutual(), KAFKA_BROKERS: broker.sasl }), 'KAFKA_SASL_MECHANISM'],
  ])('with %s, the error names the setting', async (_name, settings, setting) => {
    await expect(connect(settings())).rejects.toThrow(setting);
  });

  test('to a closed port is an outage', async () => {
    const KAFKA_BROKERS = `127.0.0.1:${await getPort()}`;
    await expect(connect(as('viewer', { KAFKA_BROKERS }))).rejects.toBeInstanceOf(Unavailable);
  });
});

describe('topics', () => {
  const own = (user, more) => transport(as(user, { KAFKA_TOPIC_PREFIX: 'own.', ...more }));

  test('cannot be made without the right, or with more replicas than brokers', async () => {
    await expect(own('viewer').check()).rejects.toThrow('Run `coursepulse migrate` first');
    await expect(own('viewer').createTopics()).rejects.toThrow(/refused own\..*security\.md#kafka-acls/);
    await expect(own('migrate', { KAFKA_REPLICATION: '3' }).createTopics()).rejects.toThrow(
      'KAFKA_REPLICATION',
    );
  });

  test('are made with a retention, and left alone unless one is set', async () => {
    expect((await own('migrate').createTopics()).created).toHaveLength(TOPIC_NAMES.length);
    expect(await configOf('own.raw.posts')).toEqual({
      'retention.ms': `${7 * DAY}`,
      'segment.ms': `${DAY}`,
      'message.timestamp.type': 'LogAppendTime',
      'cleanup.policy': 'delete',
      'min.insync.replicas': '1',
    });
    expect(await own('viewer').createTopics()).toEqual({ created: [], retained: [] });
    expect(await own('doctor', { KAFKA_RETENTION_DAYS: '7' }).createTopics()).toEqual({
      created: [],
      retained: [],
    });
    await expect(own('doctor', { KAFKA_RETENTION_DAYS: '2' }).createTopics()).rejects.toThrow('AlterConfigs');
  });

  test("take a new retention, and keep their owner's other settings", async () => {
    const theirs = { 'max.message.bytes': '2000000', 'segment.ms': '3600000' };
    await setConfig('own.raw.posts', theirs);
    await until(async () => (await configOf('own.raw.posts'))['max.message.bytes']);
    const { retained } = await own('keeper', { KAFKA_RETENTION_DAYS: '2' }).createTopics();
    expect(retained).toHaveLength(TOPIC_NAMES.length);
    await until(async () => (await configOf('own.raw.posts'))['retention.ms']);
    expect(await configOf('own.raw.posts')).toEqual({
      ...theirs,
      'retention.ms': `${2 * DAY}`,
      'message.timestamp.type': 'LogAppendTime',
    });
  });

  test("expire by the broker's clock, even when quiet", async () => {
    const offsets = async (topic) => (await asRoot((admin) => admin.fetchTopicOffsets(topic)))[0];
    await sendAsRoot(['own.raw.reviews'], { value: '{}', timestamp: `${Date.now() - 365 * DAY}` });
    await sendAsRoot(['own.raw.tweets'], { value: '{}', timestamp: `${Date.now() + 365 * DAY}` });
    await setConfig('own.raw.tweets', { ...(await configOf('own.raw.tweets')), 'retention.ms': '1000' });
    await until(async () => (await offsets('own.raw.tweets')).low === '1');
    expect(await offsets('own.raw.reviews')).toMatchObject({ low: '0', high: '1' });
  });

  test('a user with no rights, or none to its group, is told so', async () => {
    await expect(own('stranger').check()).rejects.toThrow('has no right to own.raw.reviews');
    const following = own('groupless').tail(
      ['raw.posts'],
      true,
      async () => {},
      new AbortController().signal,
    );
    await expect(following).rejects.toThrow(/Group authorization failed.*kafka-acls/);
  });
});

describe("each worker, from its image's folder, unprivileged, with the documented rights", () => {
  const sql = async (text) =>
    jsonLines(
      await (
        await fetch(store.CLICKHOUSE_URL, { method: 'POST', body: `${text} FORMAT JSONEachRow` })
      ).text(),
    );
  const ports = {};
  let store, workers;

  beforeAll(async () => {
    const port = await getPort();
    store = { CLICKHOUSE_URL: `http://127.0.0.1:${port}` };
    const serving = [
      bundledPath('apps/cli/bin/coursepulse.js'),
      'warehouse',
      '--data',
      path(),
      '--port',
      `${port}`,
    ];
    const served = launch(process.execPath, serving);
    for (const name of WORKER_NAMES) await assemble(name, path(name));
    await served.until(({ stdout }) => stdout);
    await ok(['migrate'], { env: as('migrate', store) });
    // These make the curator and the tracer load all that they can.
    await ok(['knowledge', file('question,answer\nWhen is the assignment due?,On Sunday.\n')], {
      env: store,
    });
    const warehouse = await Warehouse.open({ url: store.CLICKHOUSE_URL });
    await activate(warehouse, 'tracing', untrainedDkt(['e1', 'e2'], '')).finally(() => warehouse.close());

    for (const name of WORKER_NAMES) ports[name] = `${await getPort()}`;
    chmodSync(folder, 0o755);
    copyFileSync(process.execPath, path('node'));
    const nobody = process.getuid() === 0 ? { uid: 65534, gid: 65534 } : {};
    workers = WORKER_NAMES.map((name) =>
      launch(path('node'), [`dist/${name}.js`], {
        ...nobody,
        cwd: path(name),
        env: as(name, {
          ...store,
          HOME: '/nonexistent',
          NODE_PATH: '',
          COURSEPULSE_METRICS_PORT: ports[name],
          COURSEPULSE_THREADS: '1',
        }),
      }),
    );
  });

  test('has only the rights that its place in the flow needs', () => {
    for (const [name, { reads, writes }] of Object.entries(FLOW))
      expect(DOCUMENTED[name]).toEqual({
        reads,
        writes: [...writes, 'dead-letters'],
        groups: [`coursepulse.${name}`],
      });
  });

  test("has no trainer, embedded engine, other platform's binary or other worker's model", () => {
    for (const name of WORKER_NAMES) {
      const files = readdirSync(path(name), { recursive: true });
      expect(
        files.filter((each) =>
          /tensorflow|tfjs|trainer|chdb|\.dll$|(win32|android|musl).*\.node$/.test(each),
        ),
      ).toEqual([]);
      const users = {
        models: ['topic-classifier', 'sentiment-scorer', 'forum-curator'],
        'models/sentiment': ['sentiment-scorer'],
        'models/forum': ['forum-curator'],
      };
      for (const [model, names] of Object.entries(users))
        expect([name, model, files.includes(model)]).toEqual([name, model, names.includes(name)]);
    }
  });

  test('labels every kind of record, and makes dead letters of garbage', async () => {
    const inputs = {
      reviews: 'text\nThe professor is wonderful.\n',
      tweets: 'text\nLoving this online course\n',
      posts: 'text\nWhen is the assignment due?\n',
      attempts: 'learner_id,exercise_id,correct\nl1,e1,1\n',
    };
    const args = Object.entries(inputs).flatMap(([kind, rows]) => [`--${kind}`, file(rows)]);
    await ok(['produce', ...args], { env: as('produce') });
    await sendAsRoot(
      Object.values(FLOW).map(({ reads }) => reads[0]),
      { value: 'garbage' },
    );

    for (const view of [...Object.keys(inputs), 'forum_interventions', 'recommendations'])
      await workers.at(-1).until(async () => {
        for (const worker of workers) await worker.until(() => true);
        return (await sql(`SELECT 1 FROM ${view}`)).length > 0;
      });
    const letters = async () =>
      (await sql('SELECT worker FROM dead_letters')).map(({ worker }) => worker).sort();
    await until(async () => (await letters()).length >= WORKER_NAMES.length);
    expect(await letters()).toEqual(WORKER_NAMES.toSorted());
    expect(await sql('SELECT action FROM forum_interventions')).toEqual([{ action: 'reply' }]);
    const tailed = await ok(['tail', 'labeled.tweets', '--from-beginning', '--limit', '1'], {
      env: as('tail'),
    });
    expect(jsonLines(tailed)).toMatchObject([{ text: 'Loving this online course' }]);
  });

  test("passes its image's health check, and has the metrics that the alerts use", async () => {
    const name = 'topic-classifier';
    const dockerfile = readFileSync(bundledPath('infra/docker/Dockerfile'), 'utf8').replaceAll('\\\n', '');
    const [, ...args] = JSON.parse(/^HEALTHCHECK .*? CMD (.*)/m.exec(dockerfile)[1]);
    const health = async (port) =>
      (await launch(process.execPath, args, { env: { COURSEPULSE_METRICS_PORT: port } }).done).code;
    await until(async () => (await health(ports[name])) === 0);
    expect(await health(`${await getPort()}`)).toBe(1);

    const metrics = await (await fetch(`http://127.0.0.1:${ports[name]}/metrics`)).text();
    const used = readFileSync(bundledPath('infra/kubernetes/alerts.yml'), 'utf8').match(
      /\b(coursepulse|process)_\w+/g,
    );
    expect(used.filter((metric) => !new RegExp(`^${metric}{.*worker="${name}"`, 'm').test(metrics))).toEqual(
      [],
    );
  });

  test("the operators' commands need only their documented rights", async () => {
    const run = (user, ...args) => ok(args, { env: as(user, store) });
    const replay = ['dead-letters', 'replay', '--worker', 'preprocessor'];
    expect(await run('dead-letters', ...replay)).toContain('replayed 1');
    await ok(['keywords', 'course'], { env: store });
    expect(await run('relabel', 'relabel')).toContain('Sent to the workers: 1 tweet');
    await run('forget', 'forget', 'l1');
    expect(await sql('SELECT 1 FROM attempts')).toEqual([]);
    await until(async () =>
      (await new Inspector(readSettings(as('doctor')), 60_000).groups()).every(({ lag }) => lag === 0),
    );
  });

  const doctor = async (env) => {
    const { code, stdout, stderr } = await cli(['doctor', '--json', '--timeout', '120'], { env });
    expect(stdout + stderr).not.toContain('s3cret');
    const checks = JSON.parse(stdout).checks.map(({ check, status, detail }) => [
      check,
      `${status}: ${detail}`,
    ]);
    return { code, ...Object.fromEntries(checks) };
  };

  test('is seen by doctor, which also works with its rights', async () => {
    const [all, own] = await Promise.all([
      doctor(as('doctor', store)),
      doctor(as('topic-classifier', store)),
    ]);
    expect(all).toMatchObject({
      code: 0,
      kafka: 'ok: 1 broker, over TLS, with SASL plain',
      replication: 'ok: 1 of each partition, all in sync',
      retention: 'ok: 7 days, and gone a day later',
      'pseudonym key': 'ok: kept in the store',
      ...Object.fromEntries(WORKER_NAMES.map((name) => [name, expect.stringMatching(/^ok: 1 running/)])),
    });
    expect(own).toMatchObject({
      code: 0,
      topics: expect.stringContaining('this user sees 3 of'),
      retention: expect.stringMatching(/^skip/),
      groups: 'ok: this user sees 1 consumer group',
    });
  });

  test('stops cleanly, having logged no password, and doctor then shows its lag', async () => {
    const results = await Promise.all(workers.map(({ stop }) => stop()));
    expect(results.map(({ code }) => code)).toEqual(WORKER_NAMES.map(() => 0));
    expect(results.map(({ stderr }) => stderr).join()).not.toMatch(/s3cret|authoriz/i);

    await sendAsRoot(FLOW.preprocessor.reads, { value: '{}' });
    const changed = { KAFKA_RETENTION_DAYS: '3', COURSEPULSE_PSEUDONYM_KEY: 'another s3cret altogether' };
    expect(await doctor(as('doctor', { ...store, ...changed }))).toMatchObject({
      code: 1,
      preprocessor: expect.stringMatching(/^warn: not running, 4 records behind/),
      retention: expect.stringMatching(/^fail: .*Run `coursepulse migrate`/),
      'pseudonym key': expect.stringMatching(/^fail: COURSEPULSE_PSEUDONYM_KEY is not the key/),
    });
  });
});
