import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { parse, parseAllDocuments } from 'yaml';
import { bundledPath, readSettings } from '@coursepulse/core';
import { FLOW, WORKER_NAMES } from '@coursepulse/events';
import { scratch } from '../test/support/scratch.js';

const { file } = scratch();
const CHART = bundledPath('infra/kubernetes');
const PRODUCTION = ['--values', `${CHART}/examples/production.yaml`];
const LEAST = ['--set', 'image.repository=r,image.tag=t,kafka.brokers={k:9092},clickhouse.url=http://c:8123'];

const run = (command, ...args) => spawnSync(command, args, { encoding: 'utf8' });
/** `.ci/run` installs both tools. */
const withTool = (name) => (run(name, '--help').error ? describe.skip : describe);

function render(...args) {
  const { status, stdout, stderr } = run('helm', 'template', 'cp', CHART, ...args);
  expect([status, stderr]).toEqual([0, '']);
  const objects = parseAllDocuments(stdout).map((document) => document.toJS());
  return (kind, name) =>
    objects.find((each) => each.kind === kind && each.metadata.name === `cp-${name}`)?.spec;
}

/** What a pod's process would read, if each value in a Secret were the Secret's name and key. */
function settingsOf({ template: { spec } }) {
  const sources = spec.volumes.find(({ name }) => name === 'secrets')?.projected.sources ?? [];
  const files = Object.fromEntries(
    sources.map(({ secret: { name, items } }) => [
      `/etc/coursepulse/${items[0].path}`,
      file(`${items[0].path.includes('URL') ? 'https://example.org/' : ''}${name}/${items[0].key}`),
    ]),
  );
  const env = spec.containers[0].env.map(({ name, value, valueFrom }) => [
    name,
    valueFrom ? Object.values(valueFrom.secretKeyRef).join('/') : (files[value] ?? value),
  ]);
  return readSettings(Object.fromEntries(env));
}

withTool('helm')('the chart', () => {
  test('passes helm lint', () => {
    expect(run('helm', 'lint', '--strict', CHART, ...PRODUCTION)).toMatchObject({ status: 0 });
  });

  test('with the fewest values, runs each worker from its image with valid settings', () => {
    const find = render(
      ...LEAST,
      '--set-json',
      'settings={"COURSEPULSE_LLM_TIMEOUT_MS": 1000000, "COURSEPULSE_REFER_BELOW": 0}',
    );
    for (const name of WORKER_NAMES) {
      expect(find('Deployment', name)).toMatchObject({
        replicas: 1,
        template: { spec: { containers: [{ image: `r/${name}:t` }] } },
      });
      expect(settingsOf(find('Deployment', name))).toMatchObject({
        KAFKA_BROKERS: ['k:9092'],
        KAFKA_TLS: 'off',
        COURSEPULSE_METRICS_PORT: 9464,
        COURSEPULSE_METRICS_HOST: '0.0.0.0',
        COURSEPULSE_LLM_TIMEOUT_MS: 1_000_000,
        COURSEPULSE_REFER_BELOW: 0,
      });
      expect([find('PodDisruptionBudget', name).maxUnavailable, find('ScaledObject', name)]).toEqual([
        1,
        undefined,
      ]);
    }
  });

  test('gives each pod its own login, and no secret of another', () => {
    const find = render(...PRODUCTION);
    const pods = [
      ...WORKER_NAMES.map((name) => [name, find('Deployment', name)]),
      ['migrate', find('Job', 'migrate')],
    ];
    for (const [name, pod] of pods) {
      const settings = settingsOf(pod);
      expect(settings).toMatchObject({
        KAFKA_TLS: 'on',
        KAFKA_SASL_USERNAME: `kafka-${name}/username`,
        KAFKA_SASL_PASSWORD: `kafka-${name}/password`,
        COURSEPULSE_PSEUDONYM_KEY: 'coursepulse/pseudonym-key',
        CLICKHOUSE_URL: expect.stringContaining(
          name === 'migrate' ? 'clickhouse-admin' : 'clickhouse-worker',
        ),
      });
      expect('COURSEPULSE_WEBHOOK_URL' in settings).toBe(name === 'forum-curator');
    }
  });

  test('scales each worker on the lag of its inputs, up to the number of partitions', () => {
    const find = render(...PRODUCTION, '--set', 'kafka.topicPrefix=eu.');
    for (const [name, { reads }] of Object.entries(FLOW)) {
      const { maxReplicaCount, triggers } = find('ScaledObject', name);
      expect([maxReplicaCount, find('Deployment', name).replicas]).toEqual([
        name === 'clickhouse-sink' ? 4 : 12,
        undefined,
      ]);
      expect(triggers).toMatchObject(
        reads.map((topic) => ({
          metadata: {
            topic: `eu.${topic}`,
            consumerGroup: `eu.coursepulse.${name}`,
            sasl: 'scram_sha512',
            tls: 'enable',
          },
          authenticationRef: { name: 'cp-autoscaling' },
        })),
      );
    }
    expect(find('TriggerAuthentication', 'autoscaling').secretTargetRef).toHaveLength(3);
    expect(find('PrometheusRule', 'alerts')).toEqual(parse(readFileSync(`${CHART}/alerts.yml`, 'utf8')));
  });

  test.each([
    ['kafka.partition=3', 'partition'],
    ['settings.CLICKHOUSE_PASSWORD=plain', 'CLICKHOUSE_PASSWORD'],
    ['clickhouse.url=http://me:plain@c:8123', 'url'],
    ['clickhouse.url=', 'Set clickhouse.url'],
    ['kafka.sasl.mechanism=plain', 'SASL needs kafka.sasl.secretName'],
    ['kafka.tls.cert.name=a,kafka.tls.cert.key=b', 'go together'],
  ])('refuses %s', (change, cause) => {
    const result = run('helm', 'template', 'cp', CHART, ...LEAST, '--set', change);
    expect(result).toMatchObject({ status: 1, stderr: expect.stringContaining(cause) });
  });
});

withTool('promtool')('the alert rules', () => {
  test.each([
    ['check', 'infra/kubernetes/alerts.yml'],
    ['test', 'infra/prometheus/alerts.test.yml'],
  ])('pass promtool %s', (verb, path) => {
    expect(run('promtool', verb, 'rules', bundledPath(path))).toMatchObject({ status: 0, stderr: '' });
  });
});
