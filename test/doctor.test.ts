import { once } from 'node:events';
import { appendFileSync, existsSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import getPort from 'get-port';
import { bundledPath } from '@coursepulse/core';
import { assemble } from '../scripts/images/assemble.js';
import { cli } from './support/cli.js';
import { mockRegistry } from './support/mock-registry.js';
import { programs } from './support/program.js';
import { scratch } from './support/scratch.js';

const launch = programs();
const { path } = scratch();

function findingsOf({ code, stdout, stderr }) {
  expect(stdout + stderr).not.toContain('s3cret');
  const report = JSON.parse(stdout);
  expect(code).toBe(report.ok ? 0 : 1);
  const checks = report.checks.map(({ check, status, detail }) => [check, `${status}: ${detail}`]);
  return { code, ...Object.fromEntries(checks) };
}
const doctor = async (env, ...args) =>
  findingsOf(await cli(['doctor', '--json', '--timeout', '120', ...args], { env }));
const like = (pattern) => expect.stringMatching(pattern);

async function service(answer) {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(`${request.method} ${request.url}`);
    answer(request, response);
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return { requests, url: `http://127.0.0.1:${server.address().port}` };
}
const languageModel = () =>
  service(({ headers }, response) =>
    response
      .writeHead(headers.authorization === 'Bearer s3cret' ? 200 : 401)
      .end('{"data": [{"id": "small"}]}'),
  );

test('passes a sound set-up, creates no store, and sends nothing', async () => {
  const [llm, webhook, registry] = [await languageModel(), await service(() => {}), await mockRegistry()];
  const env = {
    SCHEMA_REGISTRY_URL: registry.url.replace('//', '//me:s3cret@'),
    COURSEPULSE_LLM_URL: `${llm.url}/v1`,
    COURSEPULSE_LLM_MODEL: 'small',
    COURSEPULSE_LLM_KEY: 's3cret',
    COURSEPULSE_WEBHOOK_URL: `${webhook.url}/s3cret`,
    COURSEPULSE_CACHE: path('cache'),
  };
  expect(await doctor(env, '--data', path('absent'))).toMatchObject({
    code: 0,
    inference: like(/^ok: .* scored a text/),
    device: like(/^ok: the CPU/),
    tensorflow: like(/^skip/),
    clickhouse: like(/^ok: .*holds no data yet/),
    'schema registry': like(/^ok/),
    'language model': 'ok: serves small',
    webhook: like(/^ok/),
  });
  expect([llm.requests, webhook.requests, registry.registered]).toEqual([['GET /v1/models'], [], []]);
  expect([existsSync(path('absent')), existsSync(path('cache'))]).toEqual([false, false]);
});

test('names the setting behind each failure', async () => {
  const closed = `127.0.0.1:${await getPort()}`;
  const env = {
    KAFKA_BROKERS: closed,
    CLICKHOUSE_URL: `http://me:s3cret@${closed}`,
    SCHEMA_REGISTRY_URL: Object.assign(await mockRegistry(), { status: 401 }).url,
    COURSEPULSE_DEVICE: 'cuda',
    COURSEPULSE_LLM_URL: (await languageModel()).url,
    COURSEPULSE_LLM_MODEL: 'small',
    COURSEPULSE_LLM_KEY: 'old-s3cret',
    COURSEPULSE_WEBHOOK_URL: `http://${closed}/s3cret`,
  };
  expect(await doctor(env)).toMatchObject({
    code: 1,
    kafka: like(/^fail: .*ECONNREFUSED.*KAFKA_BROKERS/),
    clickhouse: like(/^fail: .*ECONNREFUSED.*CLICKHOUSE_URL/),
    device: like(/^fail: .*COURSEPULSE_DEVICE to cpu/),
    'schema registry': like(/^fail: .*password in SCHEMA_REGISTRY_URL/),
    'language model': like(/^fail: .*COURSEPULSE_LLM_KEY/),
    webhook: like(/^fail: .*COURSEPULSE_WEBHOOK_URL/),
  });
});

test('gives up on a server that never answers, and prints a table', async () => {
  const env = { CLICKHOUSE_URL: (await service(() => {})).url, COURSEPULSE_DEVICE: 'cpu' };
  expect(await cli(['doctor', '--timeout', '1'], { env })).toMatchObject({
    code: 1,
    stdout: like(/^FAIL +clickhouse +No answer in 1 s\. Check CLICKHOUSE_URL[^]*\n1 check failed\.\n$/m),
  });
});

test('reports bad settings', async () => {
  expect(await doctor({ KAFKA_SASL_PASSWORD: 's3cret' })).toMatchObject({
    code: 1,
    settings: like(/^fail: .*needs KAFKA_SASL_MECHANISM/),
    models: like(/^ok/),
  });
});

test('neither migrates a server nor settles its key', async () => {
  const args = [bundledPath('apps/cli/bin/coursepulse.js'), 'warehouse', '--data', path(), '--port', '0'];
  const served = launch(process.execPath, args);
  await served.until(({ stdout }) => stdout.includes('\n'));
  const [url] = /http\S+/.exec(served.stdout);
  const sql = async (body) => (await fetch(url, { method: 'POST', body })).text();
  await sql('CREATE DATABASE empty');
  const on = (database) => doctor({ CLICKHOUSE_URL: new URL(database, url).href, COURSEPULSE_DEVICE: 'cpu' });

  expect(await on('/empty')).toMatchObject({ migrations: like(/^fail: .*Run `coursepulse migrate`/) });
  expect(await sql("SELECT count() FROM system.tables WHERE database = 'empty'")).toBe('0\n');
  expect(await on('/')).toMatchObject({ code: 0, 'pseudonym key': like(/^skip/) });
  expect(await sql('SELECT count() FROM pseudonym_keys')).toBe('0\n');
});

test("runs from the command's image folder, and finds a damaged model and a missing binary there", async () => {
  await assemble('cli', path('image'));
  const args = [path('image/apps/cli/bin/coursepulse.js'), 'doctor', '--json', '--data', path()];
  const inImage = async () => findingsOf(await launch(process.execPath, args, { cwd: path('image') }).done);
  expect(await inImage()).toMatchObject({ code: 0, inference: like(/^ok/), clickhouse: like(/^ok/) });

  appendFileSync(path('image/models/forum/manifest.json'), ' ');
  rmSync(path('image/node_modules/@antoniomuso'), { recursive: true });
  expect(await inImage()).toMatchObject({
    code: 1,
    models: like(/^fail: .*forum.*does not match its checksum.*Install coursepulse again/),
    'native modules': like(/^fail: lz4-napi does not load/),
  });
});
